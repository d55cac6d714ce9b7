import gzip
import json
from copy import deepcopy
from random import Random

import pytest

from domain.match import undo
from events.exports.format import Unsound, read_export
from events.exports.verify import verify
from events.log.writer import Command
from tests.events.exports.second_verifier import chained, first_bad_event
from tests.support.store import StoredMatch
from tests.toys.gem_bids import GemBids
from turnstream.simulation.recording import Recording


@pytest.fixture(scope="module")
def export():
    """A match with a retraction, and a rewind that was agreed."""
    match = Recording(GemBids, [None, None], options={"rounds": 2})
    match.settle()
    start, (seat, action) = match.record.version, match.pick()
    of = match.act(seat, action).version
    match.commit(undo.retract(match.match, match, seat, of))
    match.act(seat, action)
    match.commit(undo.rewind(match.match, match, 1 - seat, start))
    match.commit(undo.vote(match.match, match, seat, match.record.proposal.id, True))
    match.play_out()
    return match.export()


@pytest.fixture
def events(export):
    return [json.loads(line) for line in export.splitlines()[1:]]


def saved(export, events, /, **header):
    lines = [json.loads(export.splitlines()[0]) | header, *events]
    return "\n".join(map(json.dumps, lines)).encode()


def forged(export, events):
    """With the numbering, the whole chain and the header made to fit."""
    events = [event | {"seq": seq} for seq, event in enumerate(events, 1)]
    hashes = list(chained(bytes.fromhex(json.loads(export.splitlines()[0])["seed"]), events))
    events = [event | {"hash": own} for event, own in zip(events, hashes, strict=True)]
    return saved(export, events, events=len(events), head=hashes[-1])


def fault_in(file):
    with pytest.raises(Unsound) as fault:
        verify(read_export(file))
    return fault.value


def first(events, kind):
    return next(event for event in events if event["type"] == kind)


def test_both_verifiers_accept_a_true_export(export, events):
    assert verify(read_export(export)).caveats == []
    assert first_bad_event(export) is None
    assert verify(read_export(forged(export, events))).seq_of(events[6]["hash"]) == 7


def test_both_verifiers_accept_any_entropy_and_a_fork(parts):
    match = StoredMatch.start(parts, entropy='é😀\u2028\x7f"\\\n\x00').play(99)
    made = parts.commands.new_matches.fork(Command.of(match.people[0]), match.id, 11, ["same", "same"])
    fork = StoredMatch(parts, made.id, match.people).play(99)
    assert first_bad_event(match.export()) is first_bad_event(fork.export()) is None
    assert verify(read_export(match.export())).caveats == []
    (caveat,) = verify(read_export(fork.export())).caveats
    assert (
        caveat == "A fork inherited 3 rolls and draws, which only its parent's export can prove. Events: 4-9."
    )


CHANGES = {
    "changed time": lambda events, at: [*events[:at], events[at] | {"time": 1}, *events[at + 1 :]],
    "changed data": lambda events, at: [*events[:at], events[at] | {"data": {"x": 1}}, *events[at + 1 :]],
    "changed hash": lambda events, at: [*events[:at], events[at] | {"hash": "0" * 64}, *events[at + 1 :]],
    "dropped": lambda events, at: events[:at] + events[at + 1 :],
    "added": lambda events, at: [*events[:at], events[at] | {"type": "Extra"}, *events[at:]],
    "swapped": lambda events, at: [*events[:at], *events[at : at + 2][::-1], *events[at + 2 :]],
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_tampering_is_caught_by_its_seq(export, events, change):
    for at in range(len(events) - (change == "swapped")):
        file = saved(export, CHANGES[change](events, at))
        assert fault_in(file).seq == first_bad_event(file) == at + 1


def test_an_event_added_after_the_end_is_caught(export, events):
    assert fault_in(saved(export, [*events, events[-1]])).seq == len(events) + 1
    assert fault_in(forged(export, [*events, events[-1]])).seq == len(events) + 1


def test_a_forged_roll_is_caught_though_the_chain_was_recomputed(export, events):
    prize = first(events, "PrizeSet")
    roll = events[prize["seq"] - 2]
    prize["data"]["gems"] = prize["data"]["gems"] % 6 + 1
    roll["data"]["outcome"] = [prize["data"]["gems"]]
    file = forged(export, events)
    assert fault_in(file).seq == first_bad_event(file) == roll["seq"]
    assert "forged" in str(fault_in(file))


def test_an_illegal_move_is_caught_though_the_chain_was_recomputed(export, events):
    action = first(events, "ActionTaken")
    action["data"]["action"]["card"] = first(events, "BidMade")["data"]["card"] = "99"
    fault = fault_in(forged(export, events))
    assert fault.seq == action["seq"]
    assert "one card from your hand" in str(fault)


@pytest.mark.parametrize(
    ("kind", "field", "value"),
    [
        ("BidsOpened", "gems", 50),
        ("MatchFinished", "result", {"winners": [], "reason": "gems", "scores": [0, 0]}),
    ],
)
def test_a_forged_effect_is_caught(export, events, kind, field, value):
    first(events, kind)["data"][field] = value
    assert fault_in(forged(export, events)).seq == first(events, kind)["seq"]


@pytest.fixture(params=[1, 2])
def any_rules(request, export, monkeypatch):
    """With the export's own rules, and with later ones that cannot judge its moves."""
    monkeypatch.setattr(GemBids, "rules_version", request.param)


@pytest.mark.usefixtures("any_rules")
def test_a_rewind_that_nobody_agreed_to_is_caught(export, events):
    proposed = first(events, "RewindProposed")["seq"]
    first(events, "Rewound")["data"]["agreed"] = []
    kept = [event for event in events if event["type"] not in ("RewindProposed", "RewindVoted")]
    assert fault_in(forged(export, kept)).seq == proposed


@pytest.mark.usefixtures("any_rules")
def test_an_engine_event_slipped_into_a_move_is_caught(export, events):
    at = first(events, "ActionTaken")["seq"]
    slipped = events[at - 1] | {"type": "Resigned", "data": {"seat": 1}}
    assert fault_in(forged(export, [*events[:at], slipped, *events[at:]])).seq == at + 1


@pytest.mark.usefixtures("any_rules")
def test_a_resignation_that_its_player_wins_is_caught(export, events):
    kept = events[: first(events, "ActionTaken")["seq"] - 1]
    events[-1]["data"]["result"] = {"winners": [0], "reason": "resignation", "scores": [0, 0]}
    resigned = events[0] | {"type": "Resigned", "data": {"seat": 0}, "rules": None, "waits": None}
    assert fault_in(forged(export, [*kept, resigned, events[-1]])).seq == len(kept) + 2


@pytest.mark.parametrize("rules", [0, None, 999])
def test_an_unknown_rules_version_excuses_nothing(export, events, rules):
    first(events, "BidMade")["rules"] = rules
    fault = fault_in(forged(export, events))
    assert (fault.seq, "rules version differs" in str(fault)) == (first(events, "ActionTaken")["seq"], True)


def test_play_cannot_be_passed_off_as_inherited(export, events):
    prize = first(events, "PrizeSet")
    prize["inherited"] = True
    assert fault_in(forged(export, events)).seq == prize["seq"]


def test_another_seed_or_pack_is_caught(export, events):
    assert fault_in(saved(export, events, seed="ab" * 32)).seq == 1
    assert fault_in(saved(export, events, content={"cards": []})).seq == 1


def test_other_rules_are_said_to_be_unchecked(export, monkeypatch):
    monkeypatch.setattr(GemBids, "rules_version", 2)
    (caveat,) = verify(read_export(export)).caveats
    assert "rules version differs" in caveat


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n" + text.replace("\n", " \n\t\n")).encode(),
        lambda text: text.replace('"v":1', '"v":1.0').encode(),
        lambda text: gzip.compress(text.encode()),
        lambda text: "\n".join(
            json.dumps(json.loads(line, object_pairs_hook=lambda pairs: dict(pairs[::-1])))
            for line in text.splitlines()
        ).encode(),
    ],
)
def test_an_export_verifies_however_it_was_saved(export, save):
    assert verify(read_export(save(export.decode()))).entries == verify(read_export(export)).entries


def test_a_file_cut_anywhere_is_reported_as_truncated(export):
    line_ends = [at + 1 for at, byte in enumerate(export[:-1]) if byte == 10]
    for length in [*line_ends, *range(40, len(export) - 1, 97)]:
        assert "truncated" in str(fault_in(export[:length]))
    assert "truncated" in str(fault_in(gzip.compress(export)[:-30]))


@pytest.mark.parametrize(
    ("file", "cause"),
    [(b"", "empty"), (b"name,score\n", "not a Turnstream export"), (b"[" * 10**5, "not a Turnstream export")],
    ids=["empty", "csv", "nested"],
)
def test_another_kind_of_file_is_named_as_such(file, cause):
    assert cause in str(fault_in(file))


def test_a_running_match_cannot_be_verified_yet(parts):
    assert "still running" in str(fault_in(StoredMatch.start(parts).export()))


def mangled(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = mangled(value[key], rng)
        return value
    return rng.choice([None, -1, 0, 1, 7, 10**9, 2**70, 1.5, "", "dice", [], [9], {}, {"9": "x"}, True])


def test_a_mangled_export_is_judged_and_never_crashes(export, events):
    rng, verdicts = Random(0), []
    for _ in range(400):
        changed = deepcopy(events)
        at = rng.randrange(len(events))
        key = rng.choice([*changed[at], *["data"] * 9])
        changed[at][key] = mangled(changed[at][key], rng)
        try:
            verify(read_export(forged(export, changed)))
        except Unsound as fault:
            verdicts.append(fault.seq)
    assert len(verdicts) > 200
    assert None not in verdicts


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        ("Rewound", lambda event: event["data"].update(to=event["seq"]), "a version that the match does not"),
        ("SeatTaken", lambda event: event["data"].update(seat=-1), "a seat that the match does not"),
        ("Retracted", lambda event: event.update(time=9 * 10**14), "not a date"),
        ("ChanceResolved", lambda event: event["data"]["asked"].update(count=10**14), "does not fit"),
        ("ChanceResolved", lambda event: event["data"].update(n="\x1b" * 9999), "cannot be read as"),
        ("MatchFinished", lambda event: event["data"]["result"].update(winners=[2]), "names a winner"),
        ("MatchFinished", lambda event: event["data"]["result"].update(scores=[2]), "one score for each"),
        ("MatchStarted", lambda event: event["data"].update(x=json.loads("[" * 200 + "]" * 200)), "100 deep"),
    ],
)
def test_what_no_server_could_read_is_refused_even_without_the_rules(export, events, kind, change, cause):
    change(first(events, kind))
    with pytest.raises(Unsound, match=cause) as fault:
        verify(read_export(forged(export, events)), check_rules=False)
    assert fault.value.seq == first(events, kind)["seq"]


def test_a_null_reads_as_if_it_were_left_out(export, events):
    first(events, "ActionTaken").update(rules=None, waits=None)
    verified = verify(read_export(forged(export, events)))
    assert verified.local.commits == verify(read_export(export)).local.commits


def test_a_verdict_quotes_the_file_briefly_and_with_no_control_codes(export, events):
    first(events, "DeckStocked")["type"] = "\x1b[2J" * 9999
    verdict = str(fault_in(forged(export, events)))
    assert verdict.isprintable()
    assert len(verdict) < 1500


def test_a_file_of_too_many_lines_or_too_deep_a_header_is_refused(export, events):
    assert "at most 1,000,000 lines" in str(fault_in(b"1\n" * 1_000_001))
    assert "100 deep" in str(
        fault_in(saved(export, events, content={"a": json.loads("[" * 800 + "]" * 800)}))
    )
