"""Judges each command of an export by today's code, and notes those that this code cannot judge."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from domain.codec import to_data
from domain.contract.event import AnyEvent
from domain.contract.refusal import GameUnavailable, Refusal, RulesError
from domain.match import engine_events as engine
from domain.match import engine_version, fair_dice, play, seating, upkeep
from domain.match.actors import entitled_player
from domain.match.commit import Commit, Decision
from domain.match.fold import record_after
from domain.match.local import LocalMatch
from domain.match.match import Match
from domain.match.record import Clocks, MatchRecord, Waits
from domain.match.server_events import UPKEEP, MatchRestored, MatchStalled, RulesChanged
from domain.match.table_events import SeatHandedOver
from domain.packs.content import inexact_places, pack_hash
from domain.plugins.stored_rules import rules_for
from events.exports.format import ExportHeader, Unsound
from events.exports.verify.bounds import check_bounds
from events.exports.verify.deciding import decide_again
from events.exports.verify.unjudged import Reason, Unjudged
from events.log.envelope import Entry, decode_commit
from events.log.event_types import Unreadable, event_types_of

_LONGEST_ID = 64
_MOST_SEATS = 1000
_UNDO = (engine.RewindProposed, engine.RewindVoted, engine.Rewound, engine.Retracted)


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
        if not 0 < created.terms.players <= _MOST_SEATS:
            raise Unsound("its number of players is not one that a match can have.", 1)
        check_bounds(commit, created.terms)
        record = MatchRecord.blank(created.match, created.terms, commit.time)
        self.local = LocalMatch(Match.blank(record, rules_for(created.terms, header.content), seed))
        self.unjudged: list[Unjudged] = []
        self._event_types = event_types_of(self.local.match.game_type)
        self._check_rules = check_rules
        self._entry = first
        self._compare(commit, seating.create(self.local.match).events)
        self.local.add(commit)

    def check(self, entry: Entry) -> None:
        commit, self._entry = decode_commit(entry, self._event_types), entry
        check_bounds(commit, self.local.match.record.terms)
        try:
            if self._check_rules:
                self._check(commit)
            self.local.add(commit)
        except RulesError as error:
            raise Unsound(f"the game's rules failed on it: {error.__cause__!r}.", commit.first) from error
        except Refusal as refusal:
            raise Unsound(f"it was not allowed. {refusal}", commit.first) from refusal
        except (LookupError, StopIteration) as error:
            raise Unsound(
                "it names a seat or a version that the match does not have.", commit.first
            ) from error

    def _check(self, commit: Commit) -> None:
        match, cause = self.local.match, commit.cause
        play.check_unfinished(match.record)
        if commit.inherited and (not match.record.terms.parent or match.record.entropy or not commit.is_play):
            raise Unsound("only the play that a fork begins with can be inherited.", commit.first)
        if isinstance(cause, engine.ChanceResolved):
            self._check_outcome(commit, cause)
        self._check_versions(commit)
        if not commit.inherited and _has_changed_since(type(cause).__name__, commit):
            self._skip("engine", commit)
            return
        if isinstance(cause, UPKEEP):
            self._check_upkeep(commit)
        elif reason := self._why_not_by_rules(commit):
            self._skip(reason, commit)
            self._check_without_rules(commit)
        else:
            self._check_by_rules(commit)
        if commit.engine > 1 and not commit.inherited:
            self._check_facts(commit)

    def _skip(self, reason: Reason, commit: Commit) -> None:
        self.unjudged.append(Unjudged(reason, commit.first, commit.version))

    def _why_not_by_rules(self, commit: Commit) -> Reason | None:
        match = self.local.match
        return "game" if match.state is None else "rules" if commit.rules < match.rules_version else None

    def _check_versions(self, commit: Commit) -> None:
        match, record = self.local.match, self.local.match.record
        latest = max(commit.rules, 1) if match.missing else match.rules_version
        limits = {"rules": (commit.rules, latest), "engine": (commit.engine, engine_version.ENGINE_VERSION)}
        for name, (found, known) in limits.items():
            if not 1 <= found <= known:
                advice = f"this Turnstream knows 1 to {known}. If the server is newer, upgrade"
                raise Unsound(
                    f"its {name} version differs, so it cannot be checked: it is {found}, and {advice}.",
                    commit.first,
                )
        # Or a forger could keep one command from being judged, by calling it older.
        if not commit.inherited and commit.engine < self.local.commits[-1].engine:
            raise Unsound("its engine version is older than the one before it.", commit.first)
        change = commit.find(RulesChanged) or RulesChanged(record.rules, record.rules)
        is_told = (change.old, change.new) == (record.rules, commit.rules)
        if commit.engine > 1 and record.status == "playing" and not (is_told or record.is_at_limit):
            raise Unsound("its rules version differs from the one that the log last named.", commit.first)

    def _check_outcome(self, commit: Commit, chance: engine.ChanceResolved) -> None:
        match, asked = self.local.match, chance.asked
        if commit.inherited:
            self._skip("inherited", commit)
            return
        n = match.record.chances + 1
        fair = fair_dice.outcome(match.seed, match.record.entropy, n, asked)
        if (chance.n, chance.outcome) != (n, fair):
            raise Unsound(f"the roll is forged: outcome {n} of the seed is {list(fair)}.", commit.first)

    def _check_by_rules(self, commit: Commit) -> None:
        for seq, event in enumerate(commit.events, commit.first):
            if isinstance(event, Unreadable):
                raise Unsound(f"it cannot be read as {event.stored_as}: {event.why}.", seq)
        self._compare_decision(commit, decide_again(self.local, commit))

    def _check_without_rules(self, commit: Commit) -> None:
        """Whose turn it was, who had to agree to an undo, and who resigned, are the engine's to say."""
        match, cause, ending = self.local.match, commit.events[0], commit.find(engine.MatchFinished)
        waits, starts = match.record.waits, commit.find(engine.MatchStarted)
        expected: list[AnyEvent] | None = None
        if commit.inherited:
            expected = [cause]
        elif starts or not commit.is_play:
            # Whether an undo needed consent depends on the game's events, so they must be readable.
            if not (match.state is None and isinstance(commit.cause, _UNDO)):
                with suppress(GameUnavailable, RulesError):
                    expected = _of_the_engine(decide_again(self.local, commit).events)
        elif commit.action.seat in waits.questions if commit.action else waits.on == "chance":
            expected = [
                cause,
                *(play.close_proposal(match.record) if commit.action and not commit.action.bot else []),
            ]
            expected += [replace(ending, seed=match.seed.hex())] if ending else []
        else:
            raise Unsound("the match was not waiting for it.", commit.first)
        if expected is not None:
            found = _of_the_engine(commit.events) if commit.is_play else commit.events
            self._compare(replace(commit, events=_without_scores(found)), _without_scores(expected))

    def _check_upkeep(self, commit: Commit) -> None:
        match, cause = self.local.match, commit.cause
        if isinstance(cause, MatchRestored):
            self._skip("restore", commit)
            self._compare_decision(commit, play.without_play(match, cause))
            return
        opening = [] if isinstance(cause, MatchStalled) else [cause]
        if match.record.status != "playing":
            raise Unsound("the match had not begun.", commit.first)
        if stalled := commit.find(MatchStalled):
            self._compare_decision(commit, play.stall(match, opening, stalled))
        elif reason := self._why_not_by_rules(commit):
            self._skip(reason, commit)
            ending = commit.find(engine.MatchFinished)
            self._compare(commit, [*opening, *([replace(ending, seed=match.seed.hex())] if ending else [])])
        else:
            asked = upkeep.as_installed(match)
            self._compare_decision(commit, replace(asked, events=(*opening, *asked.events)))

    def _check_facts(self, commit: Commit) -> None:
        record = self.local.match.record
        seated_by_host = isinstance(commit.cause, engine.SeatTaken) and commit.by == record.terms.host
        if commit.by != entitled_player(record, commit, record.version) and not seated_by_host:
            raise Unsound("it was given by someone who may not give it.", commit.first)
        if record.terms.clock and _has_changed_since("clocks", commit):
            self._skip("engine", commit)
        elif record.terms.clock and commit.clocks != self._clocks_after(commit):
            raise Unsound("its clocks are not what the rules give.", commit.version)

    def _clocks_after(self, commit: Commit) -> Clocks:
        return record_after(self.local.match.record, [replace(commit, clocks=None)], self.local).clocks

    def _compare_decision(self, commit: Commit, expected: Decision) -> None:
        self._compare(commit, expected.events)
        # A stall depends on the code that the server had then, which may have been mended since.
        if commit.find(MatchStalled):
            self._skip("stall", commit)
            waits = Waits()
        else:
            waits = commit.waits if expected.find(MatchStalled) else expected.waits
        if commit.waits != waits:
            raise Unsound("the rules wait for something other than it records.", commit.version)

    def _compare(self, commit: Commit, expected: Sequence[AnyEvent]) -> None:
        pairs = zip_longest(_without_stall(commit.events), _without_stall(expected))
        for seq, (found, wanted) in enumerate(pairs, commit.first):
            if isinstance(found, engine.ActionTaken) and isinstance(wanted, engine.ActionTaken):
                self.unjudged += [Unjudged("label", seq, seq)] if found.label != wanted.label else []
                wanted = replace(wanted, label=found.label)
            if (
                commit.engine == 1
                and isinstance(found, SeatHandedOver)
                and isinstance(wanted, SeatHandedOver)
            ):
                wanted = replace(wanted, why=found.why)
            if (type(found), to_data(found)) == (type(wanted), to_data(wanted)):
                continue
            if not (wanted and type(found) is type(wanted) and self._is_older_form(seq, wanted)):
                instead = f"{type(wanted).__name__} {to_data(wanted)}" if wanted else "nothing"
                raise Unsound(f"it is not what the rules give here, which is {instead}.", seq)
            self.unjudged.append(Unjudged("form", seq, seq))

    def _is_older_form(self, seq: int, wanted: AnyEvent) -> bool:
        """Whether the event was upcast, or differs only by fields that were added after it was stored."""
        body = msgspec.json.decode(self._entry.bodies[seq - self._entry.first])
        if isinstance(wanted, engine.ActionTaken):
            kept = {
                name: value for name, value in wanted.action.items() if name in body["data"].get("action", ())
            }
            return bool(body["data"] == to_data(replace(wanted, action=kept)))
        if isinstance(wanted, engine.EngineEvent):
            return False
        return body["v"] < wanted.schema_version or _agrees(body["data"], wanted)


def _has_changed_since(rule: str, commit: Commit) -> bool:
    return commit.engine < engine_version.LAST_CHANGED.get(rule, 1)


def _agrees(stored: Any, wanted: object) -> bool:
    """Whether each field that was stored, at any depth, has the wanted value."""
    if isinstance(wanted, Struct) and isinstance(stored, dict) and not wanted.__struct_config__.omit_defaults:
        fields = to_data(wanted) | dict(zip(wanted.__struct_encode_fields__, astuple(wanted), strict=True))
        return all(name in fields and _agrees(value, fields[name]) for name, value in stored.items())
    if isinstance(wanted, list | tuple) and isinstance(stored, list) and len(stored) == len(wanted):
        return all(map(_agrees, stored, wanted))
    return bool(stored == to_data(wanted))


def _of_the_engine(events: Sequence[AnyEvent]) -> list[AnyEvent]:
    return [event for event in events if isinstance(event, engine.EngineEvent)]


def _without_stall(events: Sequence[AnyEvent]) -> Sequence[AnyEvent]:
    return events[:-1] if events and isinstance(events[-1], MatchStalled) else events


def _without_scores(events: Sequence[AnyEvent]) -> tuple[AnyEvent, ...]:
    """Only the game's rules can say whether the scores are right."""
    return tuple(
        replace(event, result=replace(event.result, scores=()))
        if isinstance(event, engine.MatchFinished)
        else event
        for event in events
    )
