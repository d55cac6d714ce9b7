"""The account page."""

from collections.abc import Callable

from flask import Blueprint, flash, redirect, render_template, url_for
from werkzeug import Response

from api import account_actions
from api.auth import caller, caller_token_id, forget, required_caller
from api.pages.forms import field, shows_refusals
from api.pages.onward import going_to, onward
from api.services import commands, queries, services
from api.v1.absence import NewAway, own_time_away
from api.v1.players import describe_caller
from domain.contract.refusal import NotFound, Unauthorized

routes = Blueprint("account", __name__, url_prefix="/me")


def _login(player: str) -> None:
    account_actions.set_login(
        player, field("login"), field("password"), field("current_password"), field("email")
    )


def _mail(player: str) -> None:
    commands().accounts.set_preferences(player, mail_notices=field("on") == "yes", asked_by=caller_token_id())


def _webhook(player: str) -> None:
    url = account_actions.checked_webhook(field("url").strip())
    commands().accounts.set_webhook(player, url, caller_token_id())


_CHANGES: dict[str, tuple[Callable[[str], object], str]] = {
    "name": (
        lambda player: commands().players.rename(player, field("name"), caller_token_id()),
        "Your name is changed.",
    ),
    "login": (_login, "Your login and password are saved."),
    "email": (
        lambda player: account_actions.set_email(player, field("email"), field("current_password")),
        "Your address is saved.",
    ),
    "away": (
        lambda player: commands().away.set(
            player, NewAway().load({"until": field("until") or None})["until"], caller_token_id()
        ),
        "That is saved, and your tables know.",
    ),
    "mail": (_mail, "That is saved."),
    "webhook": (_webhook, "Your webhook is saved."),
    "resume": (
        account_actions.renew_resume_link,
        "The old link no longer works, and your other devices are signed out.",
    ),
    "revoke": (
        lambda player: account_actions.revoke(player, field("token")),
        "The token is revoked, with all that came from it.",
    ),
}


@routes.get("")
def page(new_token: str | None = None) -> Response | str:
    player = caller()
    if player is None:
        return redirect(url_for("sign_in.form", next="/me"))
    return render_template(
        "account/page.html",
        account=describe_caller(),
        tokens=queries().players.tokens(player.id),
        own_token=caller_token_id(),
        new_token=new_token,
        away=own_time_away(),
        sends_mail=services().sends_mail,
    )


@routes.post("")
@shows_refusals
def change() -> Response | str:
    what = field("change")
    if what == "delete":
        return _delete()
    player = required_caller().id
    if what == "token":
        return page(account_actions.new_token(player, field("label")))
    if what not in _CHANGES:
        raise NotFound("The account page has no such form.")
    carry_out, done = _CHANGES[what]
    carry_out(player)
    flash(done, "good")
    return onward(going_to(), "account.page")


def _delete() -> Response:
    try:
        account_actions.delete_account(required_caller().id, field("current_password"))
    except Unauthorized:
        # The second request of a double click finds the account gone.
        if not field("player") or queries().accounts.find(field("player")):
            raise
    forget()
    flash("Your account is deleted.", "good")
    return redirect(url_for("home.front"), 303)
