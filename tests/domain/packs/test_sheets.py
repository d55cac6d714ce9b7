"""Decks as spreadsheets save them."""

import re

import pytest

from domain.packs.shapes import decks_of, shape_of
from domain.packs.writing import as_sheet
from domain.plugins.custom_pack import read_custom
from tests.support.packs import as_text, edit, exported, fault_in, rows_of

NAME = "Café d’été, “très” cher; 5 €"


@pytest.fixture
def sheet(tmp_path):
    path = exported(tmp_path, "black-hole-explorer", sheets=True) / "events.csv"
    edit(path, "Solar Panels", f'"{NAME}"')
    return path


def cells(rows, old, new):
    return [rows[0], *([re.sub(f"^(?:{old})$", new, cell) for cell in row] for row in rows[1:])]


SAVED = {
    "semicolons": lambda rows: as_text(rows, delimiter=";").encode(),
    "tabs": lambda rows: as_text(rows, delimiter="\t").encode(),
    "a separator line": lambda rows: ("sep=;\r\n" + as_text(rows, delimiter=";")).encode(),
    "every cell quoted": lambda rows: as_text(rows, quoting=1).encode("utf-8-sig"),
    "UTF-16": lambda rows: as_text(rows, delimiter="\t").encode("utf-16"),
    "big-endian UTF-16": lambda rows: ("\ufeff" + as_text(rows)).encode("utf-16-be"),
    "an old Mac's line ends": lambda rows: as_text(rows, lineterminator="\r").encode(),
    "accents apart": lambda rows: as_text(rows).replace("é", "e\u0301").encode(),
    "capitals in the header": lambda rows: as_text([map(str.upper, rows[0]), *rows[1:]]).encode(),
    "one column's capitals": lambda rows: as_text(rows).replace("effects.1.by", "Effects.1.By").encode(),
    "capitals in choices": lambda rows: as_text(
        cells(cells(rows, "safe", "SAFE"), "miss_turn", "Miss turn")
    ).encode(),
    "blank rows": lambda rows: as_text(each for row in rows for each in ([], [""] * 9, row)).encode(),
    "a title": lambda rows: as_text([["Event cards", ""], ["Year 9, name: Ada"], [], *rows]).encode(),
    "a blank first column": lambda rows: as_text(["", *row, ""] for row in rows).encode(),
    "a column of notes": lambda rows: as_text(
        [[*rows[0], "Notes", "#"], *([*row, "a", "1"] for row in rows[1:])]
    ).encode(),
    "columns in another order": lambda rows: as_text(row[::-1] for row in rows).encode(),
    "padding": lambda rows: as_text(rows, quoting=1).replace('","', '" , "\u00a0').encode(),
    "small true": lambda rows: as_text(cells(rows, "TRUE", "true")).encode(),
    "German true": lambda rows: as_text(cells(rows, "TRUE", "WAHR")).encode(),
    "decimal points": lambda rows: as_text(cells(rows, r"(-?\d+)", r"\1.0")).encode(),
    "decimal commas": lambda rows: as_text(cells(rows, r"(-?\d+)", r"\1,00"), delimiter=";").encode(),
    "scientific numbers": lambda rows: as_text(cells(rows, r"(-?\d)", r"\1.00E+00")).encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_sheet_is_the_same_pack_however_it_was_saved(sheet, how):
    before, clean = read_custom(sheet.parent), sheet.read_bytes()
    assert before.pack["events"][0]["name"] == NAME
    sheet.write_bytes(SAVED[how](rows_of(sheet)))
    assert sheet.read_bytes() != clean
    assert read_custom(sheet.parent).hash == before.hash


@pytest.mark.parametrize("name", ["Events.CSV", "events.tsv", "events.txt"])
def test_a_sheet_is_known_by_its_deck_s_name(sheet, name):
    before = read_custom(sheet.parent).hash
    sheet.rename(sheet.with_name(name))
    for litter in ("~$events.csv", ".~lock.events.csv#", "._events.csv", "events.xlsx"):
        sheet.with_name(litter).write_bytes(b"\0\1")
    after = read_custom(sheet.parent)
    assert (after.hash, after.notes) == (
        before,
        ["events.xlsx is not read: a pack's files end in .toml or .csv."],
    )


def test_a_sheet_and_toml_give_the_same_pack(sheet, tmp_path):
    toml = exported(tmp_path / "toml", "black-hole-explorer")
    edit(toml / "events.toml", "Solar Panels", NAME)
    assert read_custom(toml).hash == read_custom(sheet.parent).hash


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("boost,,6", "boost,,six", "line 4: `effects.1.squares` must be a whole number, not 'six'."),
        ("boost,,6", "boost,,6.5", "line 4: `effects.1.squares` must be a whole number, not '6.5'."),
        (
            "boost,,6",
            "boost,,6.000",
            "line 4: `effects.1.squares` is '6.000', which could be 6000 or about 6.",
        ),
        ("boost,,6", "boost,,600", "line 4: `effects.1.squares` may be at most 48, not 600."),
        ("boost,,6", "boost,,", "line 4: `effects.1.squares` is missing."),
        ("boost,,6", "boots,,6", "line 4: `effects.1.kind` cannot be 'boots'. Did you mean `boost`?"),
        ("boost,,6", "boost,1,6", "line 4: `effects.1.by` is not known for `boost`."),
        ("boost,,6", "boost,,6,,,,,,,,x", "line 4: 'x' is in column 15, which has no name."),
        ("Gravity Assist", "#NAME?", "line 4: `name` holds the spreadsheet's error #NAME?."),
        ("Gravity Assist", '"Gravity Assist', "line 4: a quote is not closed"),
        ("Gravity Assist", "x" * 41, "line 4: `name` may have at most 40 characters, and has 41."),
        pytest.param(
            "Gravity Assist", "\u0301\u0316" * 60_000, "line 4: `name` may have at most", id="accents"
        ),
        ("Gravity Assist", "{seat:0}", "line 4: `name` may not hold '{seat:'"),
        ("Gravity Assist", "Gr\ufffdvity", "line 4: it holds U+FFFD"),
        (
            "gravity-assist",
            "supply-drone",
            "line 4: 'supply-drone' appears 2 times among the cards. See also events.csv, line 3.",
        ),
        ("id,name", "id,nmae", "line 1: the column 'nmae' is not known. Did you mean `name`?"),
        ("id,name", "id,ID", "line 1: two columns are named 'ID'."),
        ("id,name", "id,#name", "line 1: there is no column `name`."),
    ],
)
def test_a_fault_in_a_sheet_has_its_file_line_and_cause(sheet, old, new, message):
    edit(sheet, old, new)
    assert fault_in(sheet.parent).startswith(f"events.csv, {message}")


def test_lines_count_titles_blank_rows_and_breaks_inside_cells(sheet):
    header, first, second, *rest = rows_of(sheet)
    first[3], second[2] = "Two\r\nlines", "outer"
    sheet.write_bytes(as_text([["Title"], [], header, first, second, *rest]).encode())
    assert fault_in(sheet.parent).startswith("events.csv, line 6: `zone` cannot be 'outer'.")


def test_a_card_sorted_above_the_header_is_not_dropped_as_a_title(sheet):
    header, first, *rest = rows_of(sheet)
    sheet.write_bytes(as_text([first, header, *rest]).encode())
    assert fault_in(sheet.parent) == "events.csv, line 1: this card stands above the column names, on line 2."


@pytest.mark.parametrize(
    ("name", "page"),
    [
        (NAME, "windows-1252"),
        ("Müde Sterne", "cp850"),
        ("Чёрная дыра", "cp1251"),
        ("Światło gwiazd", "cp1250"),
        ("Müde Sterne", "mac-roman"),
        ("ブラックホール", "cp932"),
    ],
)
def test_a_code_page_is_refused_until_the_manifest_names_it(sheet, name, page):
    edit(sheet, NAME, name)
    sheet.write_bytes(as_text(rows_of(sheet)).encode(page))
    assert re.match(r"events.csv, line 2: .* Save it as UTF-8, or name its encoding", fault_in(sheet.parent))
    edit(sheet.with_name("turnstream.toml"), "game =", f'encoding = "{page}"\ngame =')
    assert read_custom(sheet.parent).pack["events"][0]["name"] == name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_overrides_the_manifest_s_encoding(sheet, encoding):
    before = read_custom(sheet.parent).hash
    sheet.write_bytes(as_text(rows_of(sheet)).encode(encoding))
    edit(sheet.with_name("turnstream.toml"), "game =", 'encoding = "cp1250"\ngame =')
    assert read_custom(sheet.parent).hash == before


@pytest.mark.parametrize(
    ("typed", "page", "name"),
    [
        ("Windows-874", "cp874", "หลุมดำ"),
        ("windows-932", "cp932", "ブラックホール"),
        ("windows1252", "cp1252", "Müde Sterne"),
        ("CP-1252", "cp1252", "Müde Sterne"),
        ("cp 1250", "cp1250", "Światło gwiazd"),
        ("Mac Roman", "mac-roman", "Müde Sterne"),
        ("", "utf-8", "Müde Sterne"),
    ],
)
def test_a_code_page_may_be_spelled_in_several_ways(sheet, typed, page, name):
    edit(sheet, NAME, name)
    sheet.write_bytes(as_text(rows_of(sheet)).encode(page))
    edit(sheet.with_name("turnstream.toml"), "game =", f'encoding = "{typed}"\ngame =')
    assert read_custom(sheet.parent).pack["events"][0]["name"] == name


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-32"])
def test_other_forms_of_unicode_are_refused_with_advice(sheet, encoding):
    sheet.write_bytes(as_text(rows_of(sheet)).encode(encoding))
    assert re.match(r"events.csv, line \d+: .* Save it as UTF-8", fault_in(sheet.parent))


TEXTS = ["=1+1", "+1", "-x", "@SUM(A1)", "007", "1/2", "3.0", "1e5", "TRUE", "May 1", "#N/A", "'=1", "''1"]


def test_text_that_a_spreadsheet_would_change_is_written_as_text_and_read_back(sheet):
    custom = read_custom(sheet.parent)
    names = [*TEXTS, "'Tis true", 'a, "b";\nc']
    cards = [card | {"name": name} for card, name in zip(custom.pack["events"], names, strict=False)]
    cards += custom.pack["events"][len(names) :]
    sheet.write_bytes(as_sheet(cards, decks_of(shape_of(custom.game.content_type))["events",]))
    assert [row[1] for row in rows_of(sheet)[1 : len(TEXTS) + 1]] == [f"'{text}" for text in TEXTS]
    assert read_custom(sheet.parent).pack["events"] == cards


@pytest.mark.parametrize("half", ["1/2", "0.5", '"0,50"', "2/4"])
def test_a_fraction_may_be_a_decimal(tmp_path, half):
    edit(exported(tmp_path, "high-frontier", sheets=True) / "cards.csv", "'1/2", half)
    assert read_custom(tmp_path).is_standard


def test_a_fraction_that_became_a_date_says_so(tmp_path):
    edit(exported(tmp_path, "high-frontier", sheets=True) / "cards.csv", "'1/2", "2-Jan")
    assert re.match(
        r"cards.csv, line 3: `black.thruster.consumption` .* made a date of it", fault_in(tmp_path)
    )


def test_blanks_filled_with_their_defaults_are_still_the_standard_pack(tmp_path):
    sheet = exported(tmp_path, "high-frontier", sheets=True) / "map.sites.csv"
    sheet.write_bytes(as_text(cells(rows_of(sheet), "", "FALSE")).encode())
    assert read_custom(tmp_path).is_standard
