"""An owner's pack, read after its game's content has changed."""

import tomllib
from typing import Annotated

import pytest
from msgspec import Meta, Struct, defstruct

from domain.packs.source import BadPack
from domain.packs.writing import standard_files
from domain.plugins.custom_pack import read_custom
from domain.plugins.registry import find_game, game_ids
from tests.release.fixtures import releases
from tests.support.packs import edit, exported, fault_in
from tests.toys.gem_bids import GemBids

OWN = {
    "cards.toml": """cards = [
        {id = "a", name = "1984", cost = 3, tags = ["x", "y"]},
        {id = "b", name = "Bee", cost = 4, tags = []}]""",
    "cards.csv": 'Our cards\nid,Name,Cost,tags,Notes\na,1984,3,"x, y",mine\nb,Bee,4,,\n',
}
A, B = {"id": "a", "name": "1984", "tags": ["x", "y"]}, {"id": "b", "name": "Bee", "tags": []}


def each_card(change):
    return lambda pack: {"cards": [change(card) for card in pack["cards"]]}


@pytest.fixture(params=OWN)
def pack(request, tmp_path):
    (folder := tmp_path / "pack").mkdir()
    (folder / "turnstream.toml").write_text('game = "gem-bids"\n')
    (folder / request.param).write_text(OWN[request.param])
    return folder


@pytest.fixture
def upgraded(tmp_path):
    def game(fields, standard, upcaster=None, deck="cards"):
        card = defstruct(
            "Card", [("id", str), ("name", str), ("tags", list[str]), *fields], forbid_unknown_fields=True
        )
        versions = {"schema_version": 2, "upcasters": {1: upcaster} if upcaster else {}}
        content = defstruct("Content", [(deck, list[card])], bases=(Struct,), namespace=versions)
        (folder := tmp_path / "game/content").mkdir(parents=True)
        cards = ", ".join(f'{{id = "{each}", name = "S", tags = ["s"], {standard}}}' for each in "ab")
        (folder / "pack.toml").write_text(f"{deck} = [{cards}]")
        return type("Upgraded", (GemBids,), {"content_type": content, "folder": folder.parent})

    return game


def test_a_renamed_field_is_upcast(pack, upgraded):
    game = upgraded(
        [("price", int)], "price = 1", each_card(lambda card: {"price": card.pop("cost") * 10} | card)
    )
    custom = read_custom(pack, game)
    assert custom.pack == {"cards": [A | {"price": 30}, B | {"price": 40}]}
    assert custom.notes == ["The pack is upcast from content version 1 to 2."]


def test_a_retyped_field_is_upcast(pack, upgraded):
    game = upgraded(
        [("cost", list[int])], "cost = [1]", each_card(lambda card: card | {"cost": [card["cost"], 0]})
    )
    assert read_custom(pack, game).pack == {"cards": [A | {"cost": [3, 0]}, B | {"cost": [4, 0]}]}


def test_a_renamed_deck_is_upcast(pack, upgraded):
    game = upgraded(
        [("cost", int)],
        "cost = 1",
        lambda old: {"deck": [{"tags": []} | each for each in old["cards"]]},
        "deck",
    )
    assert read_custom(pack, game).pack == {"deck": [A | {"cost": 3}, B | {"cost": 4}]}


def test_a_new_required_field_comes_from_the_standard_pack_and_a_blank_cell_does_not(pack, upgraded):
    custom = read_custom(pack, upgraded([("cost", int), ("lore", str)], 'cost = 1, lore = "old"'))
    assert custom.pack == {"cards": [A | {"cost": 3, "lore": "old"}, B | {"cost": 4, "lore": "old"}]}
    assert "copied from the standard pack" in custom.notes[0]


def test_a_fault_in_an_older_pack_names_its_place(pack, upgraded):
    with pytest.raises(BadPack, match=r"version 1 to 2\), cards\[2\].cost: may be at most 3, not 4"):
        read_custom(pack, upgraded([("cost", Annotated[int, Meta(le=3)])], "cost = 1"))


def test_an_upcaster_that_fails_is_a_fault_of_the_pack(pack, upgraded):
    with pytest.raises(BadPack, match=r"cannot be upcast from content version 1 to 2.*KeyError"):
        read_custom(pack, upgraded([("cost", int)], "cost = 1", lambda old: old["gone"]))


@pytest.mark.parametrize("sheets", [False, True])
def test_an_export_has_the_installed_version_and_is_not_upcast(tmp_path, upgraded, sheets):
    game = upgraded([("cost", int)], "cost = 77", each_card(lambda card: card | {"cost": 0}))
    files = standard_files(game, "Ours", sheets)
    assert tomllib.loads(files["turnstream.toml"].decode())["content_version"] == 2
    for name, saved in files.items():
        (tmp_path / name).write_bytes(saved)
    assert read_custom(tmp_path, game).is_standard
    edit(tmp_path / ("cards.csv" if sheets else "pack.toml"), "77", "true")
    with pytest.raises(BadPack, match=r"^cards.csv, line 2: `cost`|^pack.toml, cards\[1\].cost: "):
        read_custom(tmp_path, game)


def test_a_pack_for_a_later_version_is_refused(tmp_path):
    edit(exported(tmp_path, "gem-bids") / "turnstream.toml", "content_version = 1", "content_version = 3")
    assert fault_in(tmp_path) == (
        "turnstream.toml, content_version: this pack is for version 3 of the content of Gem Bids, "
        "and the installed game has version 1. Upgrade the game."
    )


@pytest.mark.parametrize("sheets", [False, True])
@pytest.mark.parametrize("game", game_ids())
def test_a_version_that_changes_nothing_leaves_an_export_standard(tmp_path, monkeypatch, game, sheets):
    exported(tmp_path, game, sheets)
    monkeypatch.setattr(find_game(game).content_type, "schema_version", 99, raising=False)
    custom = read_custom(tmp_path)
    assert (custom.is_standard, custom.notes) == (True, ["The pack is upcast from content version 1 to 99."])


def test_a_version_that_changes_nothing_keeps_the_hashes_of_a_releases_packs(monkeypatch):
    for release in releases():
        for name, known in release.record["packs"].items():
            folder = release.folder / "packs" / name
            with monkeypatch.context() as patch:
                patch.setattr(read_custom(folder).game.content_type, "schema_version", 99, raising=False)
                assert read_custom(folder).hash == known, name
