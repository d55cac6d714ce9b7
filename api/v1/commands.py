"""Routes that change a match."""

from functools import partial
from typing import Any

from flask import Response

from api.auth import count_new_match
from api.services import commands
from api.v1 import schemas
from api.v1.routing import Routes, answer, command
from events.commands.new_matches import CreatedMatch
from events.log.draft import Receipt

routes = Routes("commands", __name__, description="Making and playing matches")
repeatable = partial(routes.endpoint_for, repeatable=True)


@repeatable("POST /matches", CreatedMatch, body=schemas.NewMatch, statuses=(201,))
def create_match(**body: Any) -> CreatedMatch:
    """Make a match

    It starts when every seat is taken. Several "me" seats are hotseat play; with none, you only host.
    """
    count_new_match()
    return commands().new_matches.create(command(), **body)


@repeatable("POST /matches/<match_id>/join", Receipt, body=schemas.Joining)
def join(match_id: str, **body: Any) -> Receipt:
    """Take the lowest open seat

    If you have a seat already, the answer names it.
    """
    return commands().matches.join(command(), match_id, **body)


@repeatable("POST /matches/<match_id>/actions", Receipt, body=schemas.NewAction)
def act(match_id: str, **body: Any) -> Receipt:
    """Answer a prompt

    The answer may come before the action's dice are rolled.
    """
    return commands().matches.act(command(), match_id, **body)


@repeatable("POST /matches/<match_id>/retractions", Receipt, body=schemas.NewRetraction)
def retract(match_id: str, **body: Any) -> Receipt:
    """Take back your latest action of a simultaneous phase"""
    return commands().matches.retract(command(), match_id, **body)


@repeatable("POST /matches/<match_id>/rewinds", Receipt, body=schemas.NewRewind, statuses=(200, 202))
def rewind(match_id: str, **body: Any) -> Response:
    """Rewind or redo

    The answer is 202, with a proposal's id, when others must agree.
    """
    outcome = commands().matches.rewind(command(), match_id, **body)
    return answer(outcome, 202 if outcome.proposal else 200)


@repeatable("POST /matches/<match_id>/rewinds/<proposal>/votes", Receipt, body=schemas.NewVote)
def vote(match_id: str, proposal: str, **body: Any) -> Receipt:
    """Approve, decline or withdraw a proposal"""
    return commands().matches.vote(command(), match_id, proposal, **body)


@repeatable("POST /matches/<match_id>/forks", CreatedMatch, body=schemas.NewFork, statuses=(201,))
def fork(match_id: str, **body: Any) -> CreatedMatch:
    """Make a new match from a position

    A player of a finished match may give a seat as "same", for whoever sat there.
    """
    count_new_match()
    return commands().new_matches.fork(command(), match_id, **body)


@repeatable("POST /matches/<match_id>/resign", Receipt, body=schemas.OwnSeat)
def resign(match_id: str, seat: int) -> Receipt:
    """Resign

    A bot plays on for you, unless only one seat is left.
    """
    return commands().matches.resign(command(), match_id, seat)
