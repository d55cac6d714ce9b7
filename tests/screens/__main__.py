"""Prints each game's page heights and bytes a move, or takes screenshots of its page."""

import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

import click
from playwright.sync_api import sync_playwright

from tests.screens.matches import Simulated
from tests.screens.measuring import LAPTOP, PHONE, faults_in, measure, open_page
from tests.support.browser import Visitors, launch
from tests.support.samples import OWN_GAMES
from tests.support.server import Server

SIZES = (LAPTOP, PHONE)


@click.command()
@click.argument("games", nargs=-1)
@click.option("--players", multiple=True, type=int, default=(2, 4))
@click.option("--seed", default=0)
@click.option("--shots", type=Path, help="A folder for screenshots, in place of the figures.")
@click.option("--at", default="0,5,30,end", help="Which of the first seat's questions to take them at.")
def main(games, players, seed, shots, at):
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), "--rate-limits", "off") as server,
        sync_playwright() as playwright,
    ):
        visitors = Visitors(launch(playwright), server)
        for game in games or OWN_GAMES:
            for count in players:
                if shots:
                    take_shots(visitors, game, count, seed, shots, at.split(","))
                else:
                    report(visitors, Simulated(server, game, count, seed), f"{game}, {count} players")
                visitors.close()
        click.echo("\n".join([*visitors.errors, *server.log.read_text().splitlines()[3:]]))


def take_shots(visitors, game, players, seed, folder, moments):
    folder.mkdir(parents=True, exist_ok=True)
    for moment in moments:
        match = Simulated(visitors.server, game, players, seed, None if moment == "end" else int(moment))
        for size in SIZES:
            page = open_page(visitors, match, size)
            page.screenshot(path=folder / f"{game}-{players}p-{moment}-{size[0]}.png")


def report(visitors, match, title):
    positions = list(match.positions())
    asked = [each for each in positions if 0 in each.record.waits.questions or each.record.result]
    pages = [open_page(visitors, match, size, reduced_motion="reduce") for size in SIZES]
    measured = measure(pages, [match.drawn(each) for each in asked])
    sent = [match.bytes_between(*move) for move in pairwise(positions)]
    laptop, phone = (max(each["height"] for each in one_size) for one_size in measured)
    click.echo(
        f"{title}: {len(asked)} questions; tallest {laptop} px on a laptop and {phone} on a phone; "
        f"{len(sent)} moves of {median(sent):.0f} bytes at the median, {quantiles(sent, n=20)[-1]:.0f} at p95"
    )
    for one_size, size in zip(measured, SIZES, strict=True):
        for fault in faults_in(one_size, size)[:8]:
            click.echo(f"  {fault}")


main()
