"""Simultaneous turns, and undoing them."""

from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier
from types import SimpleNamespace

from api.pages.board_model import board_model
from domain.games.ultramassive.actions import EndTurn
from projections.views.consequences import consequences
from projections.views.undo_offers import is_harmless, offers
from tests.support.http import ok
from tests.support.store import StoredMatch

END_TURN = {"type": "end_turn"}


def step_of(view):
    return view["board"]["step"]


def play_until(seats, step):
    while step_of(view := seats[0].settled()) != step:
        seats[view["waiting"]["seats"][0]].act()


def own_part(seat):
    return seat.view()["board"]["players"][seat.seat]


def test_four_players_acting_at_once_get_no_refusals(server):
    seats = server.match("ultramassive", players=4)
    together = Barrier(4, timeout=60)

    def play(seat, step):
        """Play out a phase. All four fetch their first prompt before any answers it."""
        rng, answers = Random(seat.seat), []
        view = seat.view()
        together.wait()
        while view["prompt"] and step_of(view) == step:
            listed = [choice["action"] for choice in view["prompt"]["actions"]]
            action = rng.choice([each for each in listed if each != END_TURN] or listed)
            answers.append(seat.post("/actions", prompt=view["prompt"]["id"], action=action))
            view = seat.view()
        return answers

    answers = []
    with ThreadPoolExecutor(4) as pool:
        for _ in range(2):
            play_until(seats, "gain")
            for step in ("gain", "turns"):
                for own in pool.map(play, seats, [step] * 4):
                    answers += own

    assert [answer.text for answer in answers if answer.status_code != 200] == []
    assert len({answer.json()["version"] for answer in answers}) == len(answers)
    board = seats[0].settled()["board"]
    assert (board["round"], len(board["discards"])) == (3, 2 * 4 * 3)


def test_one_players_undo_leaves_the_others_actions_and_prompts_standing(server):
    ada, *others = seats = server.match("ultramassive", players=4)
    play_until(seats, "turns")
    steps = []
    for _ in range(3):
        steps.append((own_part(ada), ada.act()["version"]))
        for other in others:
            other.act()
    theirs = [(own_part(other), other.view()["prompt"]) for other in others]
    assert all(part["hole"]["plays"] for part, _ in theirs)

    for before, version in reversed(steps):
        ok(ada.post("/retractions", of=version))
        assert own_part(ada) == before
        assert [(own_part(other), other.view()["prompt"]) for other in others] == theirs

    for other, (_, prompt) in zip(others, theirs, strict=True):
        ok(other.post("/actions", prompt=prompt["id"], action=prompt["actions"][0]["action"]))


def test_a_turn_that_has_ended_can_be_taken_back_while_a_rival_plays_on(server):
    ada, bo = seats = server.match("ultramassive", players=2)
    play_until(seats, "turns")
    ended = ada.act(END_TURN)
    bo.act()
    assert ada.view()["waiting"]["seats"] == [1]
    ok(ada.post("/retractions", of=ended["version"]))
    assert ada.view()["waiting"]["seats"] == [0, 1]
    assert len(own_part(bo)["hole"]["plays"]) == 1


def end_turn(match, seat):
    match.act(seat, [choice.action for choice in match.view(seat).prompt.actions].index(EndTurn()))


def at_the_turns(parts, **terms):
    match = StoredMatch.start(parts, "ultramassive", **terms).roll()
    while match.view().board.step != "turns":
        match.act(min(match.record.waits.questions))
    return match


def test_with_free_undo_one_press_too_many_asks_before_it_wipes_the_rivals_turn(parts):
    match = at_the_turns(parts, undo="free")
    match.act(0)
    match.act(1)
    own = offers(match.reading(0)).undo
    assert is_harmless(match.reading(0), own)
    match.do("retract", 0, own.version)
    too_many = offers(match.reading(0)).undo
    assert not is_harmless(match.reading(0), too_many)
    assert any("Bo plays" in line for line in consequences(match.reading(0), too_many.version).takes_back)


def test_an_undo_across_a_new_hand_names_who_has_seen_it(parts):
    match = at_the_turns(parts)
    for seat in (0, 1):
        match.act(seat)
        while match.view().board.players[seat].hole.pending:
            match.act(seat)
    end_turn(match, 0)
    before = match.record.version
    end_turn(match, 1)
    ada, bo, draft = consequences(match.roll().reading(0), before).seen
    assert ada.startswith("Only Ada has seen: Ada draws ")
    assert "1 card" not in ada
    assert bo == "Only Bo has seen: Bo draws 1 card."
    assert draft.startswith("Everyone has seen: The first draft set offers")


def test_a_guide_that_offers_no_move_yet_leaves_no_reasons_in_what_other_viewers_reuse(parts):
    match = StoredMatch.start(parts, "ultramassive").roll()
    reading = match.reading(next(iter(match.record.waits.questions)))
    with parts.app().test_request_context():
        asked, guided = (
            repr(board_model(reading, guide=guide).drawing)
            for guide in (None, SimpleNamespace(allows=lambda action: False))
        )
    assert ("until the draft is over" in asked, "until the draft is over" in guided) == (True, False)
