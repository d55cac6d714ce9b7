"""Signing in and out, and the pages behind private and mailed links."""

import re

from flask import Blueprint, flash, redirect, render_template, request, url_for
from werkzeug import Response

from api import account_actions
from api.auth import caller, caller_token_id, forget, remember
from api.pages.forms import BROWSER, field, shows_refusals
from api.services import commands, queries
from events.people.accounts import Account
from events.people.players import Player

routes = Blueprint("sign_in", __name__)
# Mail programs post here with no cookie. The signed link is the proof.
unguarded = Blueprint("unsubscribe", __name__)


@routes.get("/sign-in")
def form() -> Response | str:
    player = caller()
    if player and "next" in request.args:
        return _onward()
    is_guest = player and not queries().accounts.get(player.id).login
    return render_template("account/sign_in.html", is_guest=is_guest)


@routes.post("/sign-in")
@shows_refusals
def sign_in() -> Response:
    return _enter(account_actions.sign_in(field("login"), field("password")))


@routes.post("/sign-out")
def sign_out() -> Response:
    if player := caller():
        commands().players.revoke(player.id, caller_token_id())
    forget()
    return redirect(url_for("home.front"), 303)


@routes.route("/resume/<link>", methods=["GET", "POST"])
def resume(link: str) -> Response | str:
    account = queries().accounts.follow(link, "resume")
    if request.method != "POST":
        return _asking("Welcome back", f"Carry on as {account.name}")
    return _enter(account)


@routes.route("/reset", methods=["GET", "POST"])
@shows_refusals
def ask_reset() -> Response | str:
    if request.method != "POST":
        return render_template("account/reset.html", has_link=False)
    account_actions.ask_reset(field("login"))
    flash("If that login has a confirmed address, a link is on its way. It works for an hour.", "good")
    return redirect(url_for("sign_in.form"), 303)


@routes.route("/reset/<link>", methods=["GET", "POST"])
@shows_refusals
def reset(link: str) -> Response | str:
    if request.method == "POST":
        return _enter(commands().accounts.reset_password(link, field("password")))
    queries().accounts.follow(link, "reset")
    return render_template("account/reset.html", has_link=True)


@routes.route("/confirm/<link>", methods=["GET", "POST"])
def confirm(link: str) -> Response | str:
    account = queries().accounts.follow(link, "confirm")
    if request.method != "POST":
        return _asking("Confirm your address", f"Send notices to {account.email}")
    commands().accounts.confirm_email(link)
    flash("Your address is confirmed.", "good")
    return redirect(url_for("home.front"), 303)


@unguarded.route("/unsubscribe/<link>", methods=["GET", "POST"])
def unsubscribe(link: str) -> str:
    account = queries().accounts.follow(link, "unsubscribe")
    if request.method != "POST":
        return _asking("Stop notices by mail", "Unsubscribe")
    commands().accounts.set_mail_notices(account.id, False)
    return _asking("You will get no more notices by mail", None)


def _asking(title: str, button: str | None) -> str:
    """Mail scanners follow links, so a link only shows a button."""
    return render_template("account/ask.html", title=title, button=button)


def _enter(account: Account) -> Response:
    remember(Player(account.id, account.name), commands().players.sign_in(account.id, BROWSER))
    return _onward()


def _onward() -> Response:
    """To `next`, if that is a plain path on this site."""
    wanted = request.args.get("next", "")
    is_local = re.fullmatch(r"(/[a-z0-9-]+)+(\?[a-z0-9=&]*)?", wanted)
    return redirect(request.script_root + wanted if is_local else url_for("home.mine"), 303)
