"""Each case is refused with a message, or else is verified, imported and read. Anything else is raised."""

import gzip
import json
from contextlib import suppress
from functools import cache

from domain.contract.refusal import GameUnavailable, Refusal
from domain.match import hosting, play, undo
from domain.packs.content import pack_hash
from domain.plugins.registry import find_game
from events.exports.format import Unsound, read_export
from events.exports.importing import import_match
from events.exports.verify import verify
from tests.events.exports.second_verifier import chained
from tests.fuzz.mutations import spoil_bytes, spoil_data
from tests.support.store import last_commit
from turnstream.simulation.recording import Recording


class Site:
    def __init__(self, parts):
        self.parts, self._projections, self._http = (
            parts,
            parts.projections,
            parts.app().test_client(),
        )

    def read(self, match, record, rng):
        """A match whose rules fail may say so, with a code of its own."""
        for projection in self._projections:
            try:
                projection.handle(last_commit(self.parts.loader.load(match)), "")
            except GameUnavailable:
                assert self.parts.loader.load(match).match.state is None
        at = rng.randint(1, record.version)
        api = [f"/api/v1/matches/{match}{path}" for path in ("", f"?at={at}", "/events", "/export", "/stats")]
        for path in [*api, f"/matches/{match}{rng.choice(['', '/audit', f'/replay?at={at}'])}"]:
            response = self._http.get(path)
            assert response.status_code < 500 or "rules failed" in response.text, f"{path}: {response.text}"


@cache
def _sound(game_id):
    """A short match with a rewind, a pause and a resignation."""
    match = Recording(find_game(game_id), [None, None])
    match.settle()
    start = match.record.version
    for step in range(6):
        match.act(*match.pick())
        match.settle()
        if step == 2:
            match.commit(undo.rewind(match.match, match, 0, start))
            if match.record.proposal:
                match.commit(undo.vote(match.match, match, 1, match.record.proposal.id, True))
    for rule in (hosting.pause, hosting.resume):
        match.commit(rule(match.match, match.record.terms.host))
    match.commit(play.resign(match.match, 1))
    return match.export()


def spoiled_bytes(game_id, rng, site):
    saved = _sound(game_id)
    saved = rng.choice([saved, saved, saved, gzip.compress(saved, mtime=0), saved.decode().encode("utf-16")])
    return _outcome(spoil_bytes(saved, rng), rng, site)


def forged(game_id, rng, site):
    """With the chain made to fit, as anyone can who has the file."""
    header, *events = map(json.loads, _sound(game_id).splitlines())
    header["match"] = events[0]["data"]["match"] = rng.randbytes(7).hex()
    events = [{key: value for key, value in event.items() if key not in ("seq", "hash")} for event in events]
    seed = bytes.fromhex(header["seed"])
    index, other = rng.randrange(len(events)), rng.choice(events)
    match rng.randrange(10):
        case 0:
            spoil_data(header["content"], rng)
            with suppress(ValueError):
                events[0]["data"]["terms"]["content"] = pack_hash(header["content"])
        case 1:
            events[index : index + 1] = rng.choice([[], [other], [other, events[index]]])
        case 2:
            spoil_data(events[0], rng)
        case 3:
            spoil_data(header, rng) if rng.random() < 0.3 else spoil_data(header["words"], rng)
        case _:
            spoil_data(events[index], rng)
    events = [event | {"seq": seq} for seq, event in enumerate(events, 1)]
    with suppress(ValueError, TypeError):
        hashes = list(chained(seed, events))
        events = [event | {"hash": own} for event, own in zip(events, hashes, strict=True)]
        header |= {"events": len(events), "head": hashes[-1]}
    return _outcome("\n".join(map(json.dumps, [header, *events])).encode(), rng, site)


def _outcome(saved, rng, site):
    check_rules = rng.random() < 0.6
    try:
        export = read_export(saved)
        verified = verify(export, check_rules)
        import_match(site.parts.loader, site.parts.writer, site.parts.packs, export, verified)
    except (Unsound, Refusal) as fault:
        message = str(fault)
    else:
        site.read(export.header.match, verified.local.match.record, rng)
        return "imported"
    assert 10 < len(message.encode()) < 4000, message
    return "refused"
