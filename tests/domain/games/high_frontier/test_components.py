"""The standard pack, and what is checked in any pack."""

from collections import Counter
from copy import deepcopy

import pytest

from domain.games.high_frontier.components.cards import DECKS
from domain.games.high_frontier.game import HighFrontier
from domain.games.high_frontier.rules.fuel import LANDING_BURNS
from domain.games.high_frontier.rules.routes.legs import fewest_burns_to
from domain.packs.content import content_of, standard_pack
from domain.packs.source import BadPack
from tests.domain.games.high_frontier.positions import CONTENT

KM_S_A_BURN = 2.5


def test_hf40_six_decks_of_two_sided_cards_each_with_names_of_its_own():
    sizes = Counter(card.deck for card in CONTENT.cards)
    names = [side.name for card in CONTENT.cards for side in (card.white, card.black)]
    assert min(sizes[deck] for deck in DECKS) >= 8
    assert len(set(names)) == len(names)


def test_hf36_the_bag_holds_forty_tokens_worth_one_to_four():
    assert (len(CONTENT.tokens), set(CONTENT.tokens)) == (40, {1, 2, 3, 4})


def test_sizes_follow_gravity():
    sizes = {"deimos": 1, "psyche": 5, "occator": 6, "valhalla": 8, "shackleton": 9, "jezero": 10}
    assert {site: CONTENT.map.site[site].size for site in sizes} == sizes


@pytest.mark.parametrize(
    ("site", "spectral", "km_s"),
    [
        ("shackleton", "S", 5.9),
        ("itokawa", "S", 4.6),
        ("ryugu", "C", 4.7),
        ("nereus", "M", 5.0),
        ("nyx", "V", 5.7),
        ("eros", "S", 6.1),
    ],
)
def test_burns_from_leo_are_the_nearest_to_the_real_delta_v(site, spectral, km_s):
    found = CONTENT.map.site[site]
    burns = fewest_burns_to(CONTENT.map, site)["leo"] + LANDING_BURNS.get(found.size, 0)
    assert (burns, found.spectral) == (round(km_s / KM_S_A_BURN), spectral)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda pack: pack["map"]["lanes"].append(["leo", "pluto"]), "no space 'pluto'"),
        (lambda pack: pack["map"]["lanes"].append(["polar-climb", "leo"]), "among the lanes"),
        (lambda pack: pack["map"]["ground_routes"].append(["eros", "leo"]), "no site 'leo'"),
        (lambda pack: pack["map"]["spaces"][0].update(zone="oort"), "no zone 'oort'"),
        (lambda pack: pack["cards"].append(pack["cards"][0]), "among the cards"),
        (lambda pack: pack["cards"][0]["black"].pop("thruster"), "needs a `thruster`"),
        (lambda pack: pack["cards"][0]["white"].update(isru=1), "robonauts have an `isru`"),
    ],
)
def test_a_pack_with_a_mistake_is_refused(spoil, complaint):
    pack = deepcopy(standard_pack(HighFrontier))
    spoil(pack)
    with pytest.raises(BadPack, match=complaint):
        content_of(HighFrontier, pack)
