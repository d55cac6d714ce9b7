"""An owner's content packs: one for each game, two of them changed."""

import csv
import io
import re

SHEETS, PLAIN = ("--csv",), ()
PACKS = {
    "year-9": ("black-hole-explorer", SHEETS),
    "old-stars": ("celestian", PLAIN),
    "our-city": ("blackout-hong-kong", SHEETS),
    "our-rockets": ("high-frontier", SHEETS),
    "our-cards": ("ultramassive", PLAIN),
}


def write_packs(installation, folder):
    """Returns each pack's hash."""
    for name, (game, style) in PACKS.items():
        installation.turnstream("content", "export", game, folder / name, *style)
    _edit(folder / "year-9/events.csv", "Solar Panels", "Sluneční panely")
    _edit(folder / "old-stars/board.toml", "Deneb", "Dénébola")
    _save_as_unicode_text(folder / "year-9/results.csv")
    checked = {
        name: installation.turnstream("content", "check", folder / name, "--trials", "0") for name in PACKS
    }
    return {name: re.search(r"\b[0-9a-f]{64}\b", said)[0] for name, said in checked.items()}


def _edit(file, old, new):
    saved = file.read_bytes()
    assert old.encode() in saved, f"{file.name} has no {old}"
    file.write_bytes(saved.replace(old.encode(), new.encode()))


def _save_as_unicode_text(sheet):
    """As a spreadsheet does: UTF-16, with tabs."""
    rows = list(csv.reader(io.StringIO(sheet.read_bytes().decode("utf-8-sig"))))
    with sheet.open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, dialect="excel-tab").writerows(rows)
