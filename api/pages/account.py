"""The account page."""

from collections.abc import Callable

from flask import Blueprint, flash, redirect, render_template, request, url_for
from werkzeug import Response

from api import account_actions
from api.auth import caller, caller_token_id, forget, required_caller
from api.pages.forms import field, shows_refusals
from api.services import commands, queries, services
from api.v1.players import describe
from domain.contract.refusal import NotFound

routes = Blueprint("account", __name__, url_prefix="/me")


def _login(player: str) -> None:
    account_actions.set_login(
        player, caller_token_id(), field("login"), field("password"), field("current_password")
    )
    if field("email"):
        account_actions.set_email(player, field("email"), field("password"))


_CHANGES: dict[str, tuple[Callable[[str], object], str]] = {
    "name": (lambda player: commands().players.rename(player, field("name")), "Your name is changed."),
    "login": (_login, "Your login and password are saved."),
    "email": (
        lambda player: account_actions.set_email(player, field("email"), field("current_password")),
        "Your address is saved.",
    ),
    "mail": (
        lambda player: commands().accounts.set_mail_notices(player, field("on") == "yes"),
        "That is saved.",
    ),
    "webhook": (
        lambda player: account_actions.set_webhook(player, field("url").strip()),
        "Your webhook is saved.",
    ),
    "resume": (
        lambda player: account_actions.renew_resume_link(player, caller_token_id()),
        "The old link no longer works, and your other devices are signed out.",
    ),
    "revoke": (lambda player: commands().players.revoke(player, field("token")), "The token is revoked."),
}


@routes.get("")
def page(new_token: str | None = None) -> Response | str:
    player = caller()
    if player is None:
        return redirect(url_for("sign_in.form", next="/me"))
    return render_template(
        "account/page.html",
        account=describe(queries().accounts.get(player.id)),
        tokens=queries().players.tokens(player.id),
        own_token=caller_token_id(),
        new_token=new_token,
        sends_mail=services().sends_mail,
    )


@routes.post("")
@shows_refusals
def change() -> Response | str:
    player, what = required_caller().id, request.form.get("change", "")
    if what == "token":
        return page(commands().players.new_token(player, field("label")))
    if what == "delete":
        account_actions.delete_account(player, field("current_password"))
        forget()
        flash("Your account is deleted.", "good")
        return redirect(url_for("home.front"), 303)
    if what not in _CHANGES:
        raise NotFound("The account page has no such form.")
    carry_out, done = _CHANGES[what]
    carry_out(player)
    flash(done, "good")
    return redirect(url_for("account.page"), 303)
