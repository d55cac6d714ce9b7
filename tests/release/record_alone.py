"""Prints the record of each export that is named, in a process that cannot import Redis or any game."""

import gzip
import json
import sys
from pathlib import Path

sys.modules |= dict.fromkeys(["redis", "rq", "flask", "domain.games"])


def described(path):
    from domain.codec import to_data
    from domain.match.fold import record_of
    from domain.match.outcome import why_unrated
    from domain.match.ranking import places
    from events.exports.format import read_export
    from events.exports.verify.chain import read_chain
    from events.log.envelope import decode_commits
    from events.log.event_types import event_types_of

    _, entries = read_chain(read_export(gzip.decompress(Path(path).read_bytes())))
    record = record_of(decode_commits(entries, event_types_of(None)))
    return to_data(record) | {
        "unrated": why_unrated(record),
        "places": places(record),
        "undone": [seq for seq in range(1, record.version + 1) if record.is_undone(seq)],
    }


if __name__ == "__main__":
    print(json.dumps(list(map(described, sys.argv[1:]))))
