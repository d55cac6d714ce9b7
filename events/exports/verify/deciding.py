"""Gives a stored command to today's rules again, to see what they make of it."""

from domain.contract.event import AnyEvent
from domain.contract.refusal import Refusal
from domain.match import clocks, hosting, play, seating, server_events, table_events, undo
from domain.match import engine_events as engine
from domain.match.commit import Commit, Decision
from domain.match.local import LocalMatch
from domain.match.match import Match
from events.exports.format import Unsound


def decide_again(local: LocalMatch, commit: Commit) -> Decision:
    if commit.inherited:
        return _inherit(local.match, commit)
    decision = _command(local, commit.cause) or _table_command(local.match, commit.cause, commit.time)
    if decision is None:
        raise Unsound("no command could have begun with it then.", commit.first)
    return decision


def _command(history: LocalMatch, cause: AnyEvent) -> Decision | None:
    match = history.match
    match cause:
        case engine.SeatTaken(seat, player, bot, entropy):
            return seating.take_seat(match, seat, player, bot, entropy)
        case engine.ActionTaken(seat, action, _, bot) if bot in (
            match.record.seats[seat].bot,
            match.record.bot_at(seat),
        ):
            return play.act(match, seat, match.record.prompt_id(seat) or "", action, str, bot)
        case engine.ChanceResolved():
            return play.resolve_chance(match)
        case engine.Resigned(seat, why) if why != "clock":
            return play.resign(match, seat, why)
        case engine.MatchAbandoned():
            return play.abandon(match)
        case engine.RewindProposed(seat, to) | engine.Rewound(seat, to):
            return undo.rewind(match, history, seat, to)
        case engine.RewindVoted(seat, approve, proposal):
            return undo.vote(match, history, seat, proposal, approve)
        case engine.Retracted(seat, of):
            return undo.retract(match, history, seat, of)
    return None


def _table_command(match: Match, cause: AnyEvent, time: int) -> Decision | None:
    match cause:
        case table_events.SeatLeft(seat):
            return seating.leave(match, seat)
        case table_events.SeatOffered(seat):
            return hosting.offer_seat(match, seat)
        case table_events.SeatHandedOver(seat, player, bot):
            return hosting.hand_over(match, seat, player, bot)
        case table_events.MatchPaused() | table_events.MatchResumed():
            return hosting.pause(match, isinstance(cause, table_events.MatchPaused))
        case table_events.ChatSwitched(on):
            return hosting.switch_chat(match, on)
        case server_events.MatchCalledOff(seat):
            return play.call_off(match, seat)
        case table_events.ClockRanOut(seats):
            return clocks.run_out(match, list(seats), time)
        case table_events.ClockExtended(seat, until):
            return clocks.extend(match, seat, until)
    return None


def _inherit(match: Match, commit: Commit) -> Decision:
    cause = commit.events[0]
    with match.table() as table:
        match cause:
            case engine.MatchStarted() if not match.record.has_board:
                events = table.apply(match.game.set_up(table.state))
            case engine.ActionTaken(seat, action):
                events = table.act(seat, play.read_action(match.game, action))
            case engine.ChanceResolved(_, asked, outcome) if asked == table.waiting:
                events = table.resolve(asked, outcome)
            case _:
                raise Refusal("The rules were not waiting for it.")
        return Decision((cause, *events), play.waits_of(table), commit.rules)
