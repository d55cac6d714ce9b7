from collections import Counter
from copy import deepcopy

import pytest

from domain.games.ultramassive.components.pack import ExtraEntry
from domain.games.ultramassive.game import Ultramassive
from domain.packs.content import content_of, standard_pack
from domain.packs.source import BadPack
from tests.domain.games.ultramassive.positions import STANDARD


def test_the_deck_has_four_equal_types_and_every_design_differs():
    assert sorted(Counter(STANDARD.card[card].type for card in STANDARD.deck).values()) == [14] * 4
    assert len({card.name for card in STANDARD.cards}) == 28
    assert len({card.primary for card in STANDARD.cards}) == 28


def test_anomalies_change_where_matter_and_antimatter_enter():
    powers = [anomaly.power for anomaly in STANDARD.anomaly.values()]
    assert {power.of for power in powers if isinstance(power, ExtraEntry)} == {"matter", "antimatter"}


def test_each_size_adds_2_or_3_new_things_to_siphon():
    offered = [resource for size in STANDARD.sizes for resource in size.siphon]
    assert {len(size.siphon) for size in STANDARD.sizes} <= {2, 3}
    assert len(set(offered)) == len(offered)


def test_the_rulebook_lists_every_card_and_anomaly_as_the_pack_has_it():
    rulebook = (Ultramassive.folder / "rulebook.md").read_text(encoding="utf-8")
    for card in STANDARD.cards:
        primary, empowered = (", ".join(map(str, each)) for each in (card.primary, card.empowered))
        assert f"| {card.name} | {primary} | {empowered} |" in rulebook
    for anomaly in STANDARD.anomaly.values():
        assert f"| {anomaly.name} | {anomaly.cost} | {anomaly.power} |" in rulebook
    for size in STANDARD.sizes:
        assert f"| {size.name} | {size.mass} | {', '.join(map(str, size.siphon))} |" in rulebook


ENDLESS = {"kind": "reward", "when": "siphon", "resources": [{"gain": "siphon"}]}


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda pack: pack["cards"][0].update(type="nothing"), "unknown type"),
        (lambda pack: pack["cards"].append(pack["cards"][0]), "2 times among the cards"),
        (lambda pack: pack["cards"][0].update(primary=[{"gain": "minor_antimatter", "space": 2}]), "space"),
        (lambda pack: pack["cards"][0].update(primary=[{"gain": "supergiant", "space": 6}]), "<= 5"),
        (lambda pack: pack.update(cards=pack["cards"][:9]), "at least 20 cards"),
        (lambda pack: pack.update(draft=pack["draft"][:2]), "at least 10 options"),
        (lambda pack: pack["types"][0]["anomalies"][2].update(cost=1), "rise in cost"),
        (lambda pack: pack["types"][0]["anomalies"][0].update(power=ENDLESS), "other than matter"),
        (lambda pack: pack["sizes"][2].update(mass=20), "start at mass 1 and rise"),
        (lambda pack: pack["sizes"][0].update(siphon=[{"gain": "siphon"}]), "cannot offer a Siphon"),
    ],
)
def test_a_faulty_pack_is_refused(spoil, complaint):
    pack = deepcopy(standard_pack(Ultramassive))
    spoil(pack)
    with pytest.raises(BadPack, match=complaint):
        content_of(Ultramassive, pack)
