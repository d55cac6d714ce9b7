"""A match as a file: whole once it has ended, and until then only what the viewer may see."""

from collections.abc import Iterable, Iterator

from domain.codec import to_json
from domain.pieces.words import who
from events.exports.format import ExportHeader, header_of, whole_lines
from projections.views.history import entries_after, events_after
from projections.views.reading import Reading


def export_lines(reading: Reading) -> Iterator[bytes]:
    if reading.record.status == "finished":
        bodies = (body.decode() for entry in entries_after(reading, 0) for body in entry.bodies)
        yield from whole_lines(_header(reading, bodies), entries_after(reading, 0))
        return
    seen = (to_json(event.data).decode() for event in events_after(reading, 0))
    yield to_json(_header(reading, seen)) + b"\n"
    for event in events_after(reading, 0):
        yield to_json(event) + b"\n"


def _header(reading: Reading, texts_with_marks: Iterable[str]) -> ExportHeader:
    names = {who(seat): name for seat, name in enumerate(reading.wording.plain_names) if name}
    words = reading.wording.look_up(texts_with_marks) | names
    content = reading.reader.packs.get(reading.record.terms.content)
    return header_of(reading.loaded.match, reading.loaded.hash, words, content)
