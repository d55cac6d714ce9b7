"""Simultaneous turns over HTTP."""

from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier

from tests.support.http import ok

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
