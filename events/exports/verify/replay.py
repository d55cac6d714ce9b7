"""Decides every command of an export again, and compares the outcome with what was recorded."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from msgspec.structs import replace

from domain.codec import to_data
from domain.contract.event import AnyEvent
from domain.contract.game import AnyGame
from domain.contract.refusal import Refusal, RulesError
from domain.match import clocks, fair_dice, hosting, play, seating, table_events, undo
from domain.match import engine_events as engine
from domain.match.commit import Commit, Decision
from domain.match.local import LocalMatch
from domain.match.match import Match
from domain.packs.content import inexact_places, pack_hash
from domain.packs.source import BadPack
from domain.plugins.registry import find_game
from events.exports.format import ExportHeader, Unsound
from events.exports.verify.bounds import check_bounds
from events.log.envelope import Entry, decode_commit
from events.log.event_types import Unreadable, event_types_of
from events.packs.stored import rules_for

_LONGEST_ID = 64
_CAVEATS = {
    "rules": "The rules version differs for {} commands, so their legality and effects could not be checked.",
    "inherited": "A fork inherited {} rolls and draws, which only its parent's export can prove.",
    "label": "{} actions are labelled in other words than today's rules would use.",
}


class Replay:
    def __init__(self, header: ExportHeader, seed: bytes, first: Entry, check_rules: bool) -> None:
        commit = decode_commit(first, event_types_of(None))
        created = commit.events[0]
        if not isinstance(created, engine.MatchCreated):
            raise Unsound("a match must begin with MatchCreated.", 1)
        if created.commitment != fair_dice.commitment(seed):
            raise Unsound("the seed is not the one that this event committed to.", 1)
        if (created.match, created.terms.game) != (header.match, header.game):
            raise Unsound("the header names another match or game.", 1)
        if not (created.match.isprintable() and len(created.match) <= _LONGEST_ID):
            raise Unsound("the match's id is not one that Turnstream makes.", 1)
        if any(inexact_places(header.content)) or created.terms.content != pack_hash(header.content):
            raise Unsound("the header's content pack is not the one that the match was made with.", 1)
        try:
            rules = rules_for(find_game(header.game), created.terms, header.content)
            blank = Match.blank(created.match, created.terms, rules, seed, commit.time)
        except (Refusal, BadPack) as error:
            raise Unsound(f"the match cannot be played here. {error}", 1) from error
        except Exception as error:
            raise Unsound(f"the game's rules failed on its content and options: {error!r}", 1) from error
        check_bounds(commit, created.terms)
        game: type[AnyGame] = type(rules)
        self._event_types = event_types_of(game)
        self._check_rules = check_rules
        self._unchecked = Counter[str]()
        self.local = LocalMatch(blank)
        self._compare(commit, seating.create(self.local.match).events)
        self.local.append(commit, commit.time)

    def caveats(self) -> list[str]:
        return [_CAVEATS[kind].format(count) for kind, count in self._unchecked.items()]

    def check(self, entry: Entry) -> None:
        commit = decode_commit(entry, self._event_types)
        check_bounds(commit, self.local.match.record.terms)
        try:
            if self._check_rules:
                self._check(commit)
            self.local.append(commit, commit.time)
        except RulesError as error:
            cause = repr(error.__cause__) if error.__cause__ else "an earlier event could not be applied"
            raise Unsound(f"the game's rules failed on it: {cause}.", commit.first) from error
        except Refusal as refusal:
            raise Unsound(f"it was not allowed. {refusal}", commit.first) from refusal
        except (LookupError, StopIteration) as error:
            raise Unsound(
                "it names a seat or a version that the match does not have.", commit.first
            ) from error

    def _check(self, commit: Commit) -> None:
        match = self.local.match
        play.check_unfinished(match.record)
        if commit.inherited and (not match.record.terms.parent or match.record.entropy or not commit.is_play):
            raise Unsound("only the play that a fork begins with can be inherited.", commit.first)
        if isinstance(cause := commit.events[0], engine.ChanceResolved):
            self._check_outcome(commit, cause)
        if not 1 <= commit.rules <= match.game.rules_version:
            known = f"this Turnstream knows 1 to {match.game.rules_version}. If the server is newer, upgrade"
            raise Unsound(
                f"its rules version differs, so it cannot be checked: it is {commit.rules}, and {known}.",
                commit.first,
            )
        if commit.rules < match.game.rules_version:
            self._unchecked["rules"] += 1
            self._check_without_rules(commit)
            return
        for seq, event in enumerate(commit.events, commit.first):
            if isinstance(event, Unreadable):
                raise Unsound(f"it cannot be read as {event.stored_as}: {event.why}.", seq)
        expected = self._inherit(commit) if commit.inherited else self._decide(commit)
        self._compare(commit, expected.events)
        if commit.waits != expected.waits:
            raise Unsound("the rules wait for something other than it records.", commit.version)

    def _check_outcome(self, commit: Commit, chance: engine.ChanceResolved) -> None:
        match, asked = self.local.match, chance.asked
        if commit.inherited:
            self._unchecked["inherited"] += 1
            return
        n = match.record.chances + 1
        fair = fair_dice.outcome(match.seed, match.record.entropy, n, asked)
        if (chance.n, chance.outcome) != (n, fair):
            raise Unsound(f"the roll is forged: outcome {n} of the seed is {list(fair)}.", commit.first)

    def _check_without_rules(self, commit: Commit) -> None:
        """Whose turn it was, who had to agree to an undo, and who resigned, are the engine's to say."""
        match, cause, ending = self.local.match, commit.events[0], commit.find(engine.MatchFinished)
        waits, starts = match.record.waits, commit.find(engine.MatchStarted)
        if commit.inherited:
            expected = [cause]
        elif starts or not commit.is_play:
            expected = [
                event for event in self._decide(commit).events if isinstance(event, engine.EngineEvent)
            ]
        elif commit.action.seat in waits.questions if commit.action else waits.on == "chance":
            expected = [
                cause,
                *(play.close_proposal(match.record) if commit.action and not commit.action.bot else []),
            ]
            expected += [replace(ending, seed=match.seed.hex())] if ending else []
        else:
            raise Unsound("the match was not waiting for it.", commit.first)
        found = [
            event for event in commit.events if isinstance(event, engine.EngineEvent) or not commit.is_play
        ]
        self._compare(replace(commit, events=_less_scores(found)), _less_scores(expected))

    def _decide(self, commit: Commit) -> Decision:
        cause = next((event for event in commit.events if not isinstance(event, engine.ProposalClosed)), None)
        is_seat = 0 <= (getattr(cause, "seat", None) or 0) < len(self.local.match.record.seats)
        decision = (self._command(cause) or self._table_command(cause, commit.time)) if is_seat else None
        if decision is None:
            raise Unsound("no command could have begun with it then.", commit.first)
        return decision

    def _command(self, cause: AnyEvent | None) -> Decision | None:
        match, history = self.local.match, self.local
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
            case engine.Resigned(seat):
                return play.resign(match, seat)
            case engine.MatchAbandoned():
                return play.abandon(match)
            case engine.RewindProposed(seat, to) | engine.Rewound(seat, to):
                return undo.rewind(match, history, seat, to)
            case engine.RewindVoted(seat, approve, proposal):
                return undo.vote(match, history, seat, proposal, approve)
            case engine.Retracted(seat, of):
                return undo.retract(match, history, seat, of)
        return None

    def _table_command(self, cause: AnyEvent | None, time: int) -> Decision | None:
        match = self.local.match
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
            case table_events.ClockRanOut(seats):
                return clocks.run_out(match, list(seats), time)
            case table_events.ClockExtended(seat, until):
                return clocks.extend(match, seat, until)
        return None

    def _inherit(self, commit: Commit) -> Decision:
        match, cause = self.local.match, commit.events[0]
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

    def _compare(self, commit: Commit, expected: Sequence[AnyEvent]) -> None:
        for seq, (found, wanted) in enumerate(zip_longest(commit.events, expected), commit.first):
            if isinstance(found, engine.ActionTaken) and isinstance(wanted, engine.ActionTaken):
                self._unchecked.update(["label"] if found.label != wanted.label else [])
                found = replace(found, label=wanted.label)
            if (type(found), to_data(found)) != (type(wanted), to_data(wanted)):
                instead = f"{type(wanted).__name__} {to_data(wanted)}" if wanted else "nothing"
                raise Unsound(f"it is not what the rules give here, which is {instead}.", seq)


def _less_scores(events: Sequence[AnyEvent]) -> tuple[AnyEvent, ...]:
    """Scores are the rules' to give."""
    return tuple(
        replace(event, result=replace(event.result, scores=()))
        if isinstance(event, engine.MatchFinished)
        else event
        for event in events
    )
