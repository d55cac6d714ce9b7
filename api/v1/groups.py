"""Routes for classes and tournaments."""

from functools import partial
from typing import Any, get_args

from flask import Response
from marshmallow import Schema, fields, post_load, validate
from msgspec import Struct

from api.auth import address, caller_id, count_new_match, required_caller
from api.services import commands, queries, services
from api.v1 import schemas
from api.v1.analytics import CSV, csv_answer
from api.v1.players import PlayerWithToken
from api.v1.routing import Routes, command
from api.v1.schemas import about, whole
from domain.groups.record import Attendance, GroupRecord
from domain.match.record import Clock
from events.commands.groups.classes import MAX_TABLES
from events.commands.groups.tournaments import MOST_ROUNDS
from events.commands.new_matches import BOT_SEATS
from events.log.draft import Receipt
from events.people.accounts import Account
from events.people.groups import Placed
from projections.views.group_view import GroupView, group_view, results
from projections.views.tournament_view import TournamentView, standings_figure, tournament_view

routes = Routes("groups_api", __name__, description="Classes and tournaments")
repeatable = partial(routes.endpoint_for, repeatable=True)

_TITLE = about("At most 60 characters.")
_A_BOT = validate.OneOf(list(BOT_SEATS))


class NewGroup(schemas.NewMatch):
    tables = whole("How many.", required=True, validate=validate.Range(1, MAX_TABLES))
    title = fields.String(**_TITLE)


class RoundQuery(Schema):
    round = whole("From 1. Default: the latest.", strict=False, load_default=None)


class Start(Schema):
    fill = fields.String(
        allow_none=True,
        validate=_A_BOT,
        **about("The bot for each open seat. With null, tables start short."),
    )


class Marking(Schema):
    attendance = fields.String(required=True, validate=validate.OneOf(get_args(Attendance)))


class Moving(Schema):
    table = whole("Its number. With null, a new table.", required=True, allow_none=True)


class Invite(Schema):
    invite = fields.String(allow_none=True, validate=validate.Length(max=320))


class Returning(Invite):
    code = fields.String(required=True, validate=validate.Length(max=40))


class ForfeitClock(schemas.TurnClock):
    on_expiry = fields.String(validate=validate.OneOf(["forfeit"]), **about("Always `forfeit`."))

    @post_load
    def to_clock(self, data: dict[str, Any], **more: object) -> Clock:
        clock: Clock = super().to_clock(data | {"on_expiry": "forfeit"}, **more)
        return clock


class NewTournament(schemas.MatchSettings):
    format = fields.String(required=True, validate=validate.OneOf(["round-robin", "swiss"]))
    table_size = whole("Players at a table.", load_default=2, validate=validate.Range(2, 32))
    rounds = whole(
        "Default: for Swiss, enough to halve the players down to one; for a round robin, until all have met.",
        allow_none=True,
        validate=validate.Range(1, MOST_ROUNDS),
    )
    title = fields.String(**_TITLE)
    clock = fields.Nested(ForfeitClock, allow_none=True, **about("Default: 3 days for each decision."))


class NewBot(Schema):
    bot = fields.String(required=True, validate=_A_BOT)


class Withdrawal(Schema):
    player = fields.String(allow_none=True, **about("For the host: whom to remove. Default: yourself."))


class Group(Struct):
    id: str
    host: str
    game: str
    matches: list[str]


class GroupList(Struct):
    groups: list[Group]


def _hosted(group_id: str) -> GroupRecord:
    return queries().groups.hosted(group_id, required_caller().id)


@routes.endpoint_for("GET /me/groups", GroupList, token=True)
def my_groups() -> GroupList:
    """The latest 20 classes that you host"""
    player = required_caller().id
    own = [each for each in queries().groups.of_player(player, 200) if each.is_class and each.host == player]
    return GroupList([Group(each.id, each.host, each.game, each.matches) for each in own[:20]])


@repeatable("POST /groups", GroupView, body=NewGroup, statuses=(201,))
def create_group(**body: Any) -> GroupView:
    """Open a class: several tables behind one invite

    They are private, unless `visibility` is `public`.
    """
    count_new_match()
    return group_view(queries().matches, queries().groups, commands().classes.create(command(), **body))


@routes.endpoint_for("GET /groups/<group_id>", GroupView, query=RoundQuery, token=True)
def group(group_id: str, round: int | None) -> GroupView:
    """As its host, a class's tables and its roll"""
    return group_view(queries().matches, queries().groups, _hosted(group_id), round)


@routes.endpoint_for("GET /groups/<group_id>/results.csv", CSV, token=True)
def group_results(group_id: str) -> Response:
    """As its host, a row for each seat of each match of a class"""
    return csv_answer([results(queries().matches, queries().groups, _hosted(group_id))], "results")


@routes.endpoint_for("POST /groups/<group_id>/join", Placed, body=schemas.Joining)
def join_group(group_id: str, invite: str | None = None, entropy: str | None = None) -> Placed:
    """Take the first open seat of a class, or be told the one that you have"""
    return commands().classes.join(required_caller().id, group_id, invite, entropy)


@routes.endpoint_for(
    "POST /groups/<group_id>/returns", PlayerWithToken, body=Returning, statuses=(201,), token=False
)
def come_back(group_id: str, code: str, invite: str | None = None) -> PlayerWithToken:
    """Sign a pupil in again by their code. Their other tokens end"""
    account, token = return_by_code(group_id, invite, code)
    return PlayerWithToken(account.id, account.name, token)


def return_by_code(group_id: str, invite: str | None, code: str) -> tuple[Account, str]:
    queries().groups.invited(group_id, invite, is_class=True)
    services().limiter.count("tries of a code", group_id, address())
    return commands().pupils.return_by_code(group_id, invite, code)


@repeatable("POST /groups/<group_id>/start", Receipt, body=Start)
def start_group(group_id: str, fill: str | None = None) -> Receipt:
    """Start the tables that have someone, with bots or short

    A table that starts short is a new match under the same number, with bots if the game needs more players.
    """
    return commands().classes.start(command(), group_id, fill)


@repeatable("POST /groups/<group_id>/pause", Receipt, body=schemas.Switch)
def pause_group(group_id: str, on: bool) -> Receipt:
    """Pause or resume every table"""
    return commands().classes.switch(command(), group_id, "paused", on)


@repeatable("POST /groups/<group_id>/chat-switch", Receipt, body=schemas.Switch)
def switch_groups_chat(group_id: str, on: bool) -> Receipt:
    """Turn chat on or off at every table"""
    return commands().classes.switch(command(), group_id, "chat", on)


@repeatable("POST /groups/<group_id>/end", Receipt, body=schemas.Nothing)
def end_group(group_id: str) -> Receipt:
    """End every table that is not over, with its scores as they stand and no winner"""
    return commands().classes.end(command(), group_id)


@repeatable("POST /groups/<group_id>/rounds", Receipt, body=schemas.Nothing)
def next_round(group_id: str) -> Receipt:
    """End this round's tables, and seat all who are present at new ones"""
    _hosted(group_id)
    count_new_match()
    return commands().classes.next_round(command(), group_id)


@repeatable("POST /groups/<group_id>/pupils/<pupil>/attendance", Receipt, body=Marking)
def mark_pupil(group_id: str, pupil: str, attendance: Attendance) -> Receipt:
    """Mark a pupil as present or absent, or take them off the roll"""
    return commands().classes.mark(command(), group_id, pupil, attendance)


@repeatable("POST /groups/<group_id>/pupils/<pupil>/move", Placed, body=Moving)
def move_pupil(group_id: str, pupil: str, table: int | None) -> Placed:
    """Move a pupil to a table's open seat, to a bot's seat, or to a new table"""
    return commands().classes.move(command(), group_id, pupil, table)


@repeatable("POST /groups/<group_id>/pupils/<pupil>/code", Receipt, body=schemas.Nothing)
def replace_code(group_id: str, pupil: str) -> Receipt:
    """Give a pupil a new code"""
    return commands().pupils.replace_code(command(), group_id, pupil)


@repeatable("POST /groups/<group_id>/deletion", Receipt, body=schemas.Nothing)
def delete_group(group_id: str) -> Receipt:
    """Delete a class, and the accounts of pupils who have no login and have played nowhere else"""
    return commands().pupils.delete(command(), group_id)


def _tournament(tournament_id: str) -> TournamentView:
    groups = queries().groups
    return tournament_view(
        groups, queries().players, groups.tournament(tournament_id, caller_id()), caller_id()
    )


@repeatable("POST /tournaments", TournamentView, body=NewTournament, statuses=(201,))
def create_tournament(**body: Any) -> TournamentView:
    """Open a tournament for sign-up. The host plays only if they join too"""
    count_new_match()
    return _tournament(commands().tournaments.create(command(), **body).id)


@routes.endpoint_for("GET /tournaments/<tournament_id>", TournamentView)
def tournament(tournament_id: str) -> TournamentView:
    """A tournament's rounds and standings"""
    return _tournament(tournament_id)


@routes.endpoint_for("GET /tournaments/<tournament_id>/standings.csv", CSV)
def standings_csv(tournament_id: str) -> Response:
    """A tournament's standings as CSV"""
    return csv_answer([standings_figure(_tournament(tournament_id))], "standings")


@repeatable("POST /tournaments/<tournament_id>/join", Receipt, body=Invite)
def join_tournament(tournament_id: str, invite: str | None = None) -> Receipt:
    """Sign up or, having withdrawn, come back for the next round"""
    return commands().tournaments.join(command(), tournament_id, invite)


@repeatable("POST /tournaments/<tournament_id>/bots", Receipt, body=NewBot)
def add_bot(tournament_id: str, bot: str) -> Receipt:
    """As the host, enter a bot"""
    return commands().tournaments.add_bot(command(), tournament_id, bot)


@repeatable("POST /tournaments/<tournament_id>/withdrawals", Receipt, body=Withdrawal)
def withdraw(tournament_id: str, player: str | None = None) -> Receipt:
    """Withdraw, which resigns your match, or as the host remove someone from the later rounds"""
    return commands().tournaments.withdraw(command(), tournament_id, player)


@repeatable("POST /tournaments/<tournament_id>/start", Receipt, body=schemas.Nothing)
def start_tournament(tournament_id: str) -> Receipt:
    """As the host, begin the first round. Each later one begins when the last has ended"""
    return commands().tournaments.start(command(), tournament_id)


@repeatable("POST /tournaments/<tournament_id>/end", Receipt, body=schemas.Nothing)
def end_tournament(tournament_id: str) -> Receipt:
    """As the host, end it with the standings as they are"""
    return commands().tournaments.end(command(), tournament_id)
