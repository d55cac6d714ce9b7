"""Content packs in folders, for tests."""

import csv
import io
from functools import cache

import pytest

from domain.packs.source import BadPack
from domain.packs.writing import standard_files
from domain.plugins.custom_pack import read_custom
from domain.plugins.registry import find_game


@cache
def _files(game, sheets):
    return standard_files(find_game(game), "Our pack", sheets)


def exported(folder, game, sheets=False):
    folder.mkdir(parents=True, exist_ok=True)
    for name, saved in _files(game, sheets).items():
        (folder / name).write_bytes(saved)
    return folder


def edit(path, old, new):
    text = path.read_bytes().decode()
    assert old in text
    path.write_bytes(text.replace(old, new).encode())


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"))))


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def fault_in(folder):
    with pytest.raises(BadPack) as fault:
        read_custom(folder)
    return str(fault.value)
