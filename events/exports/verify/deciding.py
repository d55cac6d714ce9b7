"""Gives a stored command to today's rules again, to see what they make of it."""

from domain.contract.event import AnyEvent
from domain.contract.refusal import Refusal
from domain.match import (
    away,
    capacity,
    clocks,
    hosting,
    play,
    seating,
    server_events,
    silence,
    table_events,
    undo,
    upkeep,
)
from domain.match import engine_events as engine
from domain.match.actors import actor_of
from domain.match.commit import Commit, Decision
from domain.match.local import LocalMatch
from domain.match.match import Match
from events.exports.format import Unsound


def decide_again(local: LocalMatch, commit: Commit) -> Decision:
    if commit.inherited:
        return _inherit(local.match, commit)
    decision = _command(local, commit.cause) or _table_command(local, commit)
    if decision is None:
        raise Unsound("no command could have begun with it then.", commit.first)
    return decision


def _command(history: LocalMatch, cause: AnyEvent) -> Decision | None:
    match = history.match
    match cause:
        case engine.SeatTaken(seat, player, bot, entropy, program):
            return seating.take_seat(match, seat, player, bot, entropy, program)
        case engine.ActionTaken(seat, action, _, bot, order) if bot in (
            match.record.seats[seat].bot,
            match.record.bot_at(seat),
        ):
            return play.act(
                match, seat, match.record.prompt_id(seat) or "", action, str, bot, order and not bot
            )
        case engine.ChanceResolved(outcome=outcome):
            return play.resolve_chance(match, outcome if match.record.terms.scenario else None)
        case engine.Resigned(seat, why) if why in ("resigned", "deleted"):
            return play.resign(match, seat, why)
        case engine.RewindProposed(seat, to) | engine.Rewound(seat, to):
            return undo.rewind(match, history, seat, to)
        case engine.RewindVoted(seat, approve, proposal):
            return undo.vote(match, history, seat, proposal, approve)
        case server_events.MatchCalledOff(seat):
            return capacity.call_off(match, history, seat)
        case engine.Retracted(seat, of):
            return undo.retract(match, history, seat, of)
    return None


def _table_command(history: LocalMatch, commit: Commit) -> Decision | None:
    match, time = history.match, commit.time
    # An export does not show outages. They could only have made a silence shorter.
    by, silent = actor_of(match.record, commit), silence.Silence(match.record, history, time)
    match commit.cause:
        case engine.MatchAbandoned() | engine.Resigned(why="abandoned"):
            return hosting.abandon(match, by)
        case table_events.SeatLeft(seat):
            return seating.leave(match, seat)
        case table_events.SeatOffered(seat):
            return hosting.hand_over(match, by, seat, None, silent.check_long)
        case table_events.SeatOfferWithdrawn(seat):
            return hosting.withdraw_offer(match, by, seat)
        case table_events.SeatHandedOver(seat, None, bot):
            return hosting.hand_over(match, by, seat, bot, silent.check_long)
        case table_events.SeatHandedOver(seat, str() as player, _, _, program):
            return hosting.take_over(match, seat, player, program)
        case table_events.MatchClaimed(seat, seats):
            return silence.claim(match, silent, seat, among=seats)
        case table_events.MatchPaused():
            return hosting.pause(match, by)
        case table_events.MatchResumed():
            return hosting.resume(match, by)
        case table_events.ChatSwitched(on):
            return hosting.switch_chat(match, by, on)
    return _timed_command(match, commit.cause, time)


def _timed_command(match: Match, cause: AnyEvent, time: int) -> Decision | None:
    match cause:
        case engine.ProposalClosed():
            return clocks.expire_proposal(match, time)
        case table_events.ClockRanOut(seats):
            return clocks.run_out(match, list(seats), time)
        case table_events.SeatAway(seat, until):
            return away.note(match, seat, until)
        case table_events.ClockExtended(seat, until):
            return clocks.extend(match, seat, until)
        case server_events.MatchExpired():
            return upkeep.expire(match, time)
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
