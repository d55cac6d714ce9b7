"""A pack's folder: its export, its TOML and its limits."""

import os
import re
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction

import pytest
from msgspec import Struct, ValidationError

from domain.codec import from_data
from domain.packs.content import pack_hash, standard_pack
from domain.packs.folder import read_folder
from domain.plugins.custom_pack import read_custom
from domain.plugins.registry import game_ids
from tests.support.packs import edit, exported, fault_in


@pytest.mark.parametrize("sheets", [False, True])
@pytest.mark.parametrize("game", game_ids())
def test_an_unedited_export_is_the_standard_pack(tmp_path, game, sheets):
    custom = read_custom(exported(tmp_path, game, sheets))
    assert (custom.is_standard, custom.notes) == (True, [])
    assert pack_hash(read_folder(tmp_path, custom.game.content_type).pack) == pack_hash(
        standard_pack(custom.game)
    )
    assert any(tmp_path.glob("*.csv")) == (sheets and game != "gem-bids")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Deneb"', "Deneb", "line 8: this is not valid TOML. Invalid value. Text needs quotes around it."),
        ('"Deneb"', "“Deneb”", "line 8: this is not valid TOML. Invalid value. Use straight quotes"),
        ('"Deneb"', "1984", "systems[4].name: must be text, not 1984. Put quotes around it."),
        ('"Deneb"', '"\\u001b[2J"', "systems[4].name: holds the control character U+001B."),
        ('"Deneb", column', '"Deneb", colum', "systems[4].colum: is not known. Did you mean `column`?"),
        ('"Deneb", column = 2,', '"Deneb",', "systems[4].column: is missing."),
        ('"Deneb", column = 2', '"Deneb", column = 9', "systems[4].name: Deneb is off the board."),
        ('"Capella"]', '"Vega"]', "seatings[3][4]: The home Vega is not a system."),
        ("sectors = 7", "sectors = 7.5", "sectors: must be a whole number, not 7.5."),
        ("sectors = 7", "sectors = 2026-01-01", "sectors: must be a whole number"),
        ("sectors = 7", "sectors = 1_000_000", "sectors: may be at most 13, not 1000000."),
        ("sectors = 7", f"sectors = {10**30}", "sectors: is too large"),
        pytest.param("sectors = 7", f"sectors = 0x{'f' * 9999}", "sectors: is too large", id="huge"),
        pytest.param(
            '["Altair", "Izar"]', str(["a"] * 2001), "seatings[1]: may have at most 2,000", id="long"
        ),
    ],
)
def test_a_fault_in_toml_has_its_file_place_and_cause(tmp_path, old, new, message):
    edit(exported(tmp_path, "celestian") / "board.toml", old, new)
    assert fault_in(tmp_path).startswith(f"board.toml, {message}")


TOO_DEEP = {
    "lists": f"a = {'[' * 21}{']' * 21}",
    "open lists": f"a = {'[' * 500_000}",
    "open tables": "a = {" * 100_000,
    "a dotted key": f"{'a.' * 500_000}b = 1",
    "quoted keys": """ "=" . '#' .""" * 50_000,
    "a table's name": f"[[ {'a.' * 500_000}b ]]",
    "a key in an inline table": f"a = {{b = 1, {'a.' * 500_000}b = 1}}",
}


@pytest.mark.parametrize("how", TOO_DEEP)
def test_deep_nesting_is_refused(tmp_path, how):
    (exported(tmp_path, "celestian") / "more.toml").write_text(TOO_DEEP[how])
    assert re.fullmatch(r"more.toml.*: a pack may nest at most 20 deep\.", fault_in(tmp_path))


def test_toml_is_unicode_or_in_the_encoding_that_the_pack_names(tmp_path):
    board = exported(tmp_path, "celestian") / "board.toml"
    edit(board, "Deneb", "Dénéb")
    clean, text = read_custom(tmp_path).hash, board.read_text("utf-8")
    board.write_bytes(text.encode("cp1252"))
    assert re.match("board.toml, line 8: this is not utf-8 text.* or name its encoding", fault_in(tmp_path))
    edit(tmp_path / "turnstream.toml", "game =", 'encoding = "cp1252"\ngame =')
    assert read_custom(tmp_path).hash == clean
    board.write_bytes(text.encode())
    assert read_custom(tmp_path).hash == clean


def test_the_manifest_itself_must_be_unicode(tmp_path):
    manifest = exported(tmp_path, "celestian") / "turnstream.toml"
    manifest.write_bytes('game = "celestian"\nname = "Dénéb"\nencoding = "cp1252"'.encode("cp1252"))
    assert fault_in(tmp_path) == "turnstream.toml, line 2: this is not utf-8 text. Save it as UTF-8."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_toml_is_the_same_pack_however_it_was_saved(tmp_path, encoding):
    board = exported(tmp_path, "celestian") / "board.toml"
    edit(board, "Deneb", "Dénéb")
    clean = read_custom(tmp_path).hash
    edit(board, "sectors = 7", "Sectors = 7.0")
    board.write_bytes(board.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert read_custom(tmp_path).hash == clean


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda pack: (pack / "systems.csv").write_text("name,column,row"),
            "already in another file of the pack: board.toml, systems",
        ),
        (
            lambda pack: (pack / "system.csv").write_text("name"),
            "named after a deck. Did you mean `systems.csv`?",
        ),
        (lambda pack: (pack / "systems.csv").write_bytes(b"PK\3\4"), "systems.csv: this is a workbook"),
        (lambda pack: (pack / "board.toml").rename(pack / "board.toml.txt"), "board.toml.txt is not read"),
        (lambda pack: (pack / "board.toml").write_text(""), "no file gives `sectors`"),
        (
            lambda pack: os.truncate(pack / "board.toml", 2**31),
            "board.toml: a pack's files may hold at most 1 MB",
        ),
        (lambda pack: os.mkfifo(pack / "pipe.toml"), "pipe.toml: this is not an ordinary file"),
        (
            lambda pack: [(pack / f"{n}.toml").touch() for n in range(99)],
            "has 101 files. A pack may have at most 100",
        ),
        (lambda pack: (pack / "turnstream.toml").unlink(), "has no turnstream.toml"),
        (
            lambda pack: edit(pack / "turnstream.toml", "celestian", "chess"),
            "turnstream.toml, game: There is no game 'chess'",
        ),
        (
            lambda pack: edit(pack / "turnstream.toml", "game", "encoding = 'zip'\ngame"),
            "turnstream.toml, encoding: cannot be 'zip'",
        ),
    ],
)
def test_a_fault_in_a_folder_names_its_cause(tmp_path, spoil, message):
    spoil(exported(tmp_path, "celestian"))
    assert message in fault_in(tmp_path)


class Rank(IntEnum):
    LOW = -1
    HIGH = 1


@dataclass
class Card:
    rank: Rank
    value: int | str
    text: str
    tags: list[str]
    costs: dict[str, int]


class Content(Struct, rename="camel"):
    wild_cards: list[Card]


def test_a_plug_in_s_own_types_say_what_its_cells_mean(tmp_path):
    (tmp_path / "Wild cards.csv").write_text("rank,value,text,tags,costs.Gold\n-1,3.0,3.0,a; b,2\n1,ace\n")
    (tmp_path / "more.toml").write_text("spare = 1")
    reading = read_folder(tmp_path, Content)
    assert reading.pack["wildCards"] == [
        {"rank": -1, "value": 3, "text": "3.0", "tags": ["a", "b"], "costs": {"Gold": 2}},
        {"rank": 1, "value": "ace", "text": "", "tags": [], "costs": {}},
    ]
    assert reading.notes[0].startswith("more.toml, spare: is not used by the game.")


def test_a_fraction_with_an_exponent_is_refused_without_being_worked_out():
    with pytest.raises(ValidationError, match="not a fraction"):
        from_data("1e999999999", Fraction)
