import json
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from benchmarks.running import RACE_PLUGIN, Served, supervised
from benchmarks.speed import (
    archive,
    bots,
    browser,
    costly,
    games,
    many_matches,
    many_results,
    race,
    replay,
    streams,
)

Measure = Callable[[Served, bool], dict[str, Any]]

PARTS: dict[str, Measure] = {
    "race": race.measure,
    "browser": browser.measure,
    "replay": replay.measure,
    "games": games.measure,
    "costly": costly.measure,
    "bots": bots.measure,
    "streams": streams.of_programs,
    "page_streams": streams.of_pages,
    "many_matches": many_matches.measure,
    "many_results": many_results.measure,
    "archive": archive.measure,
}


def rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: rounded(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(rounded, value))
    return round(value, 2 if value < 100 else None) if isinstance(value, float) else value


def lines(figures: dict[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in figures.items():
        if isinstance(value, dict):
            yield f"{indent}{name}"
            yield from lines(value, indent + "  ")
        else:
            yield f"{indent}{name}: {value}"


def measured(name: str, quick: bool) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder, supervised() as supervisor:
        try:
            return PARTS[name](Served(supervisor, Path(folder)), quick)
        except Exception:
            click.echo(Path(folder, "serve.log").read_text()[-5000:], err=True)
            raise


@click.command()
@click.option("--quick", is_flag=True, help="One round, fewer samples, and a smaller store.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--only", multiple=True, type=click.Choice(list(PARTS)), help="Run only these parts.")
def main(quick: bool, as_json: bool, only: tuple[str, ...]) -> None:
    """Measure Turnstream and its peers in turn. Each part gets a new `turnstream serve`."""
    sys.path.append(str(RACE_PLUGIN))
    machine = {"cores": os.cpu_count(), "python": platform.python_version(), "quick": quick}
    figures: dict[str, Any] = {"machine": machine}
    ratios: dict[str, float] = {}
    try:
        for name in only or PARTS:
            click.echo(f"Measuring {name} ...", err=True)
            figures[name] = measured(name, quick)
            ratios |= figures[name].pop("ratios", {})
            if "browser_bytes_per_move" in figures[name]:
                figures["browser_bytes_per_move"] = figures[name].pop("browser_bytes_per_move")
    finally:
        # A part that fails must not lose the figures of those before it.
        figures = rounded(figures | {"ratios": ratios})
        click.echo(json.dumps(figures, indent=2) if as_json else "\n".join(lines(figures)))


main(prog_name="scripts/bench")
