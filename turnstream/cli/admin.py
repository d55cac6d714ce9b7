"""`turnstream admin`: the operator's tools."""

import getpass
import os
import socket
from collections.abc import Iterable, Sequence
from contextlib import suppress
from ipaddress import ip_address
from itertools import islice

import click

from domain.match.record import MatchRecord
from domain.pieces.words import counted
from events.log import listing
from events.people.bans import Bans
from events.people.usage import BYTES_WHILE_RUNNING, address_id, is_address
from events.store import clock, keys
from events.store.archive.files import ArchiveUnavailable
from events.store.connection import primaries
from events.store.room import MOST_USED
from events.store.store import Store
from events.store.text import text_of
from turnstream.cli.options import STORE, with_settings
from turnstream.launcher.serving import opened
from turnstream.settings import CannotRun, Settings
from turnstream.wiring import Parts

_reason = click.option("--reason", default="", help="For the record.")


@click.group()
def admin() -> None:
    """The operator's tools. They work while the server runs, and on a full Redis."""


@admin.command()
@click.argument("player", required=False)
@click.option("--top", type=click.IntRange(1), default=20, help="How many players, and how many addresses.")
@with_settings(*STORE)
def usage(settings: Settings, player: str | None, top: int) -> None:
    """Show who uses the most memory or, for PLAYER (an id or a login), the matches that they host."""
    with opened(settings) as parts:
        if player:
            _show_player(parts, _player(parts, player))
            return
        store, banned, totals = parts.store, Bans(parts.store).all(), parts.quotas.usage.at_least(0)
        _show_store(store)
        players = list(islice((each for each in totals if not is_address(each)), top))
        addresses = list(islice((each for each in totals if is_address(each)), top))
        players += sorted(each for each in banned if not is_address(each) and each not in players)
        addresses += sorted(each for each in banned if is_address(each) and each not in addresses)

        def figures(payer: str) -> list[str]:
            return [payer, _mb(totals.get(payer, 0)), "banned" if payer in banned else ""]

        names, payers_for = parts.queries.players.names(players), parts.quotas.usage.payers_for
        rows = (
            [*figures(each), "".join(payers_for(each)[1:]), names.get(each, "(deleted)")] for each in players
        )
        _show(["Player", "MB", "", "Signed up at", "Name"], rows)
        _show(["Address", "MB", ""], map(figures, addresses))


def _show_store(store: Store) -> None:
    store.room.look()
    used = sum(node.info("memory")["used_memory"] for node in primaries(store.redis))
    share = f", which is {store.room.used:.0%} of its limit" if store.room.limit else ""
    click.echo(f"Redis uses {_mb(used)} MB{share}.")
    if not store.room.has_room_for("new"):
        click.echo(
            f"Nothing new can be made until that is under {MOST_USED['new']:.0%}. "
            "Archive or remove matches, remove texts, or raise the limit."
        )
    in_redis, place = len(listing.ids_with(store, keys.LOG, "stream")), store.archive.place
    archived = f"{max(0, len(listing.match_ids(store)) - in_redis)} more are in {place.url}."
    click.echo(
        f"It holds {counted(in_redis, 'match', 'matches')}. {archived if place.url else 'It has no archive.'}"
    )
    try:
        place.check()
    except ArchiveUnavailable as error:
        click.echo(error.cause)
    click.echo(f"The charges below count {BYTES_WHILE_RUNNING // 1000} KB ahead for each unfinished match.")


def _show_player(parts: Parts, player: str) -> None:
    usage, name = parts.quotas.usage, parts.queries.players.names([player]).get(player)
    usage.measure_account(player)
    total, own = _mb(usage.of([player])[player]), _mb(usage.cost_of("account", player, player))
    click.echo(
        f"{name or 'A deleted account'} ({player}) is charged {total} MB, "
        f"of which {own} MB is for chat, notes and tokens."
    )
    records = sorted(_hosted(parts, player), key=lambda each: -usage.cost_of("match", each.id, player))
    archived = listing.not_in_redis(parts.store, (each.id for each in records))
    rows = (
        [
            each.id,
            each.terms.game,
            "archived" if each.id in archived else each.status,
            clock.iso(each.updated)[:10],
            _mb(usage.cost_of("match", each.id, player)),
        ]
        for each in records
    )
    _show(["Match that they host", "Game", "Status", "Last event", "MB"], rows)


@admin.command()
@click.argument("who")
@_reason
@with_settings(*STORE)
def ban(settings: Settings, who: str, reason: str) -> None:
    """Refuse every command of WHO: a player's id or login, an IP address, or an address's id from `usage`."""
    with opened(settings) as parts:
        parts.operator(operator_name(), reason).ban(found := _player_or_address(parts, who), True)
    click.echo(f"Banned {found}. What they have stored stays.")


@admin.command()
@click.argument("who")
@_reason
@with_settings(*STORE)
def unban(settings: Settings, who: str, reason: str) -> None:
    """Lift the ban on WHO."""
    with opened(settings) as parts:
        parts.operator(operator_name(), reason).ban(found := _player_or_address(parts, who), False)
    click.echo(f"{found} is no longer banned.")


@admin.command("remove-match")
@click.argument("matches", nargs=-1, metavar="[MATCH]...")
@click.option(
    "--hosted-by", metavar="PLAYER", help="Every match that this player hosts, whoever else played in it."
)
@_reason
@with_settings(*STORE)
def remove_match(settings: Settings, matches: Sequence[str], hosted_by: str | None, reason: str) -> None:
    """Delete matches for good, from Redis and from the archive."""
    if not (matches or hosted_by):
        raise click.UsageError("Give a match's id, or --hosted-by.")
    with opened(settings) as parts:
        operator = parts.operator(operator_name(), reason)
        hosted = _hosted(parts, _player(parts, hosted_by)) if hosted_by else []
        ids = dict.fromkeys([*matches, *(each.id for each in hosted)])
        for match_id in ids:
            operator.check_exists(match_id)
        for match_id in ids:
            operator.remove_match(match_id, parts.queries.match_list.forget)
        parts.housekeeper.free_what_is_left()
        click.echo(f"Removed {counted(len(ids), 'match', 'matches')}.")
        if parts.store.redis.exists(keys.REBUILD_WANTED()):
            click.echo("The server will work out its statistics and ratings again.")


@admin.command("remove-name")
@click.argument("player")
@click.option(
    "--texts", is_flag=True, help="Also erase all that they have typed, such as chat, notes and ships' names."
)
@_reason
@with_settings(*STORE)
def remove_name(settings: Settings, player: str, texts: bool, reason: str) -> None:
    """Take away the name of PLAYER, an id or a login. They show as "Guest", and can choose another."""
    with opened(settings) as parts:
        parts.operator(operator_name(), reason).remove_name(found := _player(parts, player), texts)
    click.echo(f"Removed the name{' and the texts' * texts} of {found}.")


@admin.command("reset-link")
@click.argument("login")
@_reason
@with_settings(*STORE, "public_url")
def reset_link(settings: Settings, login: str, reason: str) -> None:
    """Print a link with which LOGIN can choose a new password. It works once, within an hour."""
    with opened(settings) as parts:
        account = parts.queries.accounts.with_login(login)
        if account is None:
            raise CannotRun(f"Nobody has the login {login[:70]!r}.")
        parts.operator(operator_name(), reason).note("reset-link", account.id)
        site = settings.public_url or text_of(parts.store.redis.get(keys.SITE()) or b"") or settings.site
        click.echo(f"{site}/reset/{parts.queries.accounts.link(account, 'reset')}")


@admin.command()
@with_settings(*STORE)
def record(settings: Settings) -> None:
    """List every act of an operator, the oldest first."""
    with opened(settings) as parts:
        _show(["Time", "By", "Act", "On", "Reason"], parts.operator(operator_name()).record())


def operator_name() -> str:
    user = str(os.getuid())
    # A container's user may have no name.
    with suppress(KeyError, OSError):
        user = os.environ.get("SUDO_USER") or getpass.getuser()
    return f"{user}@{socket.gethostname()}"


def _player(parts: Parts, id_or_login: str) -> str:
    """An id comes first, since anyone can choose a login that reads like one."""
    redis = parts.store.redis
    if redis.exists(keys.PROFILE(id_or_login), keys.ERASED(id_or_login)):
        return id_or_login
    if account := parts.queries.accounts.with_login(id_or_login):
        return account.id
    raise CannotRun(
        f"No player has the id or the login {id_or_login[:70]!r}. `turnstream admin usage` lists ids."
    )


def _player_or_address(parts: Parts, who: str) -> str:
    with suppress(ValueError):
        return address_id(parts.store, str(ip_address(who)))
    if is_address(who) and (parts.quotas.usage.of([who])[who] or who in Bans(parts.store).all()):
        return who
    with suppress(CannotRun):
        return _player(parts, who)
    raise CannotRun(
        f"{who[:70]!r} is not a player's id or login, one IP address, or an address's id with its @. "
        "`turnstream admin usage` lists the ids."
    )


def _hosted(parts: Parts, player: str) -> list[MatchRecord]:
    found = parts.loader.undamaged(sorted(parts.queries.match_list.may_be_in(player)))
    return [each.record for each in found if each.record.terms.host == player]


def _mb(size: int) -> str:
    return f"{size / 2**20:,.1f}"


def _show(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [heads, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    click.echo()
    for line in lines:
        click.echo("  ".join(map(str.ljust, line, widths)).rstrip())
