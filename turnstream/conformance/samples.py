"""A game's sample matches: a folder for each version, with exports and their checkpoints."""

import gzip
import shutil
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path

import msgspec

from domain.bots import BotName
from domain.contract.game import AnyGame
from domain.match.match import Match
from domain.plugins.registry import ENTRY_POINT, game_ids
from events.exports.format import Export, Unsound, read_export
from events.exports.verify.chain import read_chain
from turnstream.conformance.advice import advice_on
from turnstream.conformance.broken import Broken
from turnstream.conformance.checkpoints import Checkpoint, checkpoints_of
from turnstream.conformance.reopening import Incompatible, reopened
from turnstream.conformance.versions import version_name
from turnstream.simulation.recording import Recording

MAX_CHECKPOINT_BYTES = 32 * 2**20
_EXPORT, _CHECKPOINTS = ".jsonl.gz", ".states.json.gz"
_BOTS: tuple[BotName, ...] = ("standard", "random")
_ENOUGH_EVENTS = 2000


@dataclass(frozen=True)
class Samples:
    game: type[AnyGame]
    folder: Path

    @classmethod
    def of(cls, game: type[AnyGame]) -> "Samples":
        return cls(game, game.folder / "samples")

    @property
    def current(self) -> Path:
        """The folder for the version that is installed. It exists once that has been recorded."""
        return self.folder / version_name(self.game)

    def exports(self) -> list[Path]:
        return sorted(self.folder.glob(f"rules-*/*{_EXPORT}"))

    def check(self, path: Path) -> Match | None:
        """The sample at its end, or None if it is another game's that shares the folder. Raises Broken."""
        try:
            with path.open("rb") as file:
                export = read_export(file)
            if export.header.game != self.game.id and export.header.game in game_ids():
                return None
            with gzip.open(_checkpoints_beside(path)) as unzipped:
                saved = unzipped.read(MAX_CHECKPOINT_BYTES + 1)
            if len(saved) > MAX_CHECKPOINT_BYTES:
                raise Unsound(f"Its checkpoints may unpack to at most {MAX_CHECKPOINT_BYTES // 2**20} MB.")
            return self._reopen(path, export, msgspec.json.decode(saved, type=list[Checkpoint]))
        except (Unsound, OSError, EOFError, RecursionError, zlib.error, msgspec.DecodeError) as error:
            how = f"{path} is damaged. {error}\nTake it from version control again."
            raise Broken("samples", how) from error

    def _reopen(self, path: Path, export: Export, checkpoints: list[Checkpoint]) -> Match:
        seed, entries = read_chain(export)
        by_version = {checkpoint.version: checkpoint for checkpoint in checkpoints}
        match = None
        try:
            # The whole chain first, so that a damaged file is not blamed on the game.
            for match in reopened(export.header, seed, iter(list(entries)), check_questions=True):
                if checkpoint := by_version.get(match.record.version):
                    checkpoint.check(match)
        except Incompatible as fault:
            advice = advice_on(fault, match, export.header.content)
            raise Broken("samples", f"{path}\n{fault}\n{advice}") from fault
        assert match is not None
        return match

    def record(self, options: Mapping[str, object]) -> int:
        """Writes the current version's folder, whole or not at all. Returns how many matches it holds."""
        matches = dict(_varied_matches(self.game, options))
        draft = self.folder / f".{self.current.name}.part"
        draft.mkdir(parents=True, exist_ok=True)
        try:
            for name, recording in matches.items():
                save(recording, draft, name)
            draft.rename(self.current)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return len(matches)


def save(recording: Recording, folder: Path, name: str) -> None:
    path, checkpoints = folder / f"{name}{_EXPORT}", msgspec.json.encode(list(checkpoints_of(recording)))
    for file, data in ((path, recording.export()), (_checkpoints_beside(path), checkpoints)):
        with file.open("xb") as new:
            new.write(gzip.compress(data, mtime=0))


def is_installed_copy(game: type[AnyGame]) -> bool:
    """Whether an installer put the game's files there. An editable install leaves them in their source."""
    folder = game.folder.resolve()
    return any(
        Path(str(file.locate())).parent.resolve() == folder
        for point in entry_points(group=ENTRY_POINT, name=game.id)
        if point.dist and point.dist.read_text("RECORD")
        for file in point.dist.files or ()
    )


def _checkpoints_beside(export: Path) -> Path:
    return export.with_name(export.name.removesuffix(_EXPORT) + _CHECKPOINTS)


def _varied_matches(game: type[AnyGame], options: Mapping[str, object]) -> Iterator[tuple[str, Recording]]:
    """One for each bot and player count. A long game keeps only those with a new ending or type of event."""
    met: set[object] = set()
    events = 0
    for players in range(game.min_players, game.max_players + 1):
        for bot in _BOTS:
            try:
                recording = Recording(game, [bot] * players, options=options)
                recording.play_out()
            except Exception as error:
                cause = error.__cause__ or error
                raise Broken("errors", f"A match of {players} {bot} bots raised {cause!r}") from cause
            kinds: set[object] = {type(event) for commit in recording.commits for event in commit.events}
            kinds.add(recording.record.result and recording.record.result.reason)
            if events < _ENOUGH_EVENTS or not kinds <= met:
                yield f"{players}-{bot}-bots", recording
                met, events = met | kinds, events + recording.record.version
