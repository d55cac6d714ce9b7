import pytest

from domain.contract.refusal import NotFound
from projections.views.explorer import example_scene, explore
from tests.support.store import StoredMatch
from tests.toys.gem_bids import GemBids
from workers.rebuild import rebuild


def moves(club, line="", who="all", players=None):
    return explore(club.queries.openings, GemBids, line, who, players).moves


def results(found):
    return [(each.seat, each.label, each.matches, each.wins, each.shared, each.losses) for each in found]


def test_moves_are_counted_for_whoever_made_them_over_the_matches_of_the_games_figures(club):
    club.small_history()
    club.projections = (club.queries.openings,)
    start = moves(club.project())
    # Seat 0 takes the first prize of the plain match, which it wins, and of the one against the bot.
    assert results(start) == [(0, "Bid 1", 2, 0, 0, 2), (0, "Bid 12", 2, 1, 0, 1)]
    assert results(moves(club, players=3)) == [(0, "Bid 1", 1, 0, 0, 1)]
    (sealed,) = moves(club, start[0].line)
    answers = moves(club, sealed.line)
    assert (sum(each.wins for each in answers), sum(each.shared for each in answers)) == (1, 1)
    rebuild(club.parts.store, club.parts.loader, club.projections)
    assert moves(club.project()) == start


def test_the_order_of_simultaneous_moves_and_typed_text_make_no_other_line(club):
    for order, motto in (((0, 1), "Onward"), ((1, 0), "Never")):
        match = club.start("Ada Bo", 1)
        club.roll(match, 3)
        for seat in order:
            club.bid(match, seat)
            prompt = club.record(match).prompt_id(seat)
            seal = {"type": "seal", "motto": motto}
            club.parts.commands.matches.act(club.by(("Ada", "Bo")[seat]), match, seat, prompt, seal)
        club.go_on(match)
    club.projections, line, seats = (club.queries.openings,), "", []
    while found := moves(club.project(), line):
        assert [each.matches for each in found] == [2]
        line, seats = found[0].line, [*seats, found[0].seat]
    assert seats == [0, 0, 1, 1, 0]
    end = explore(club.queries.openings, GemBids, line, "all", None)
    scene = example_scene(club.parts.loader, end.example, [])[1]
    assert (scene.names, {each.motto for each in scene.view.players}) == (("Player 1", "Player 2"), {"…"})


def test_the_board_offers_the_moves_that_were_played(parts):
    match = StoredMatch.start(parts, "black-hole-explorer").play(3)
    match.do("resign", 0)
    # This one's last position has the same line, and no move.
    StoredMatch.start(parts, "black-hole-explorer").roll().do("resign", 0)
    parts.projector(parts.queries.openings).catch_up()
    explored = explore(parts.queries.openings, match.loaded.match.game_type, "", "all", None)
    scene = example_scene(parts.loader, explored.example, explored.moves)[1]
    assert [choice.label for choice in scene.choices] == [move.label for move in explored.moves] != []


def test_a_line_that_nobody_played_is_refused(club):
    with pytest.raises(NotFound, match="No counted match"):
        moves(club, "00000000")
