"""Routes for players and their accounts."""

from typing import Any

from msgspec import Struct

from api import account_actions
from api.auth import caller_token_id, own_account, required_caller
from api.services import absolute, commands, queries
from api.v1 import schemas
from api.v1.routing import Routes
from events.people.accounts import Account
from events.people.players import Token, token_id

routes = Routes("players", __name__, description="Players, accounts and tokens")

_BY_API = "Signed in by API"


class PlayerWithToken(Struct):
    id: str
    name: str
    token: str


class Me(Struct):
    id: str
    name: str
    program: bool
    login: str | None
    resume_link: str | None
    email: str | None
    email_confirmed: bool
    pending_email: str | None
    mail_notices: bool
    webhook: str | None
    webhook_secret: str | None
    mail_problem: str | None
    webhook_problem: str | None


class Tokens(Struct):
    tokens: list[Token]


class NewToken(Struct):
    id: str
    token: str


def describe_caller() -> Me:
    account, token = own_account()
    resume = absolute("sign_in.resume", link=queries().accounts.link(account, "resume", token))
    knows_secret = account.webhook and account.webhook_by in ("", token.id)
    return Me(
        id=account.id,
        name=account.name,
        program=account.program,
        login=account.login or None,
        resume_link=None if account.login else resume,
        email=account.email or None,
        email_confirmed=account.email_confirmed,
        pending_email=account.pending_email or None,
        mail_notices=account.mail_notices,
        webhook=account.webhook or None,
        mail_problem=account.mail_problem or None,
        webhook_problem=(account.webhook and account.webhook_problem) or None,
        webhook_secret=account.webhook_secret if knows_secret else None,
    )


def _signed_in(account: Account) -> PlayerWithToken:
    return PlayerWithToken(account.id, account.name, commands().tokens.sign_in(account, _BY_API))


@routes.endpoint_for("POST /players", PlayerWithToken, body=schemas.NewPlayer, statuses=(201,), token=False)
def create_player(name: str, program: bool) -> PlayerWithToken:
    """Make a guest"""
    player, token = account_actions.sign_up(name, "First token", program=program)
    return PlayerWithToken(player.id, player.name, token)


@routes.endpoint_for("POST /sessions", PlayerWithToken, body=schemas.SignIn, statuses=(201,), token=False)
def sign_in(login: str, password: str) -> PlayerWithToken:
    """Sign in by login or confirmed address, for a new token"""
    return _signed_in(account_actions.sign_in(login, password))


@routes.endpoint_for(
    "POST /sessions/resume", PlayerWithToken, body=schemas.Link, statuses=(201,), token=False
)
def resume(link: str) -> PlayerWithToken:
    """Sign in as a guest, with the last part of the private link"""
    account, token = commands().tokens.resume(link, _BY_API)
    return PlayerWithToken(account.id, account.name, token)


@routes.endpoint_for("DELETE /sessions/current", None)
def sign_out() -> None:
    """Sign out: end the token that this is sent with, and nothing else"""
    commands().tokens.sign_out(required_caller().id, caller_token_id())


@routes.endpoint_for("POST /password-resets", None, body=schemas.Login, statuses=(202,), token=False)
def ask_reset(login: str) -> None:
    """Have a reset link mailed

    The answer is the same whether or not any account has that login or confirmed address.
    """
    account_actions.ask_reset(login)


@routes.endpoint_for("POST /password-resets/finish", PlayerWithToken, body=schemas.Reset, token=False)
def reset_password(link: str, password: str) -> PlayerWithToken:
    """Choose a new password, which revokes every token"""
    return _signed_in(account_actions.reset_password(link, password))


@routes.endpoint_for("POST /email-confirmations", None, body=schemas.Link, token=False)
def confirm_email(link: str) -> None:
    """Confirm an address, with the last part of the mailed link"""
    commands().accounts.confirm_email(link)


@routes.endpoint_for("GET /me", Me, token=True)
def me() -> Me:
    """Your account"""
    return describe_caller()


@routes.endpoint_for("PATCH /me", Me, body=schemas.Preferences)
def change(name: str | None = None, mail_notices: bool | None = None, webhook: str | None = None) -> Me:
    """Change your name, or how you get notices"""
    player = required_caller().id
    url = webhook and account_actions.checked_webhook(webhook)
    commands().accounts.set_preferences(player, name, mail_notices, url, caller_token_id())
    return describe_caller()


@routes.endpoint_for("PUT /me/login", Me, body=schemas.NewLogin)
def set_login(**body: Any) -> Me:
    """Add or change your login and password

    A change revokes your other tokens.
    """
    account_actions.set_login(required_caller().id, **body)
    return describe_caller()


@routes.endpoint_for("PUT /me/email", Me, body=schemas.NewEmail)
def set_email(email: str, current_password: str) -> Me:
    """Set your address. It gets notices, and replaces a confirmed one, once it is confirmed"""
    account_actions.set_email(required_caller().id, email, current_password)
    return describe_caller()


@routes.endpoint_for("POST /me/resume-link", Me, body=schemas.Nothing)
def renew_resume_link() -> Me:
    """Replace a guest's private link, which revokes your other tokens"""
    account_actions.renew_resume_link(required_caller().id)
    return describe_caller()


@routes.endpoint_for("POST /me/deletion", None, body=schemas.CurrentPassword)
def delete_account(current_password: str) -> None:
    """Delete your account

    You resign from running matches. Your name and all that you typed are erased; the matches still verify.
    """
    account_actions.delete_account(required_caller().id, current_password)


@routes.endpoint_for("GET /me/tokens", Tokens, token=True)
def tokens() -> Tokens:
    """Your tokens and signed-in browsers"""
    return Tokens(queries().players.tokens(required_caller().id))


@routes.endpoint_for("POST /me/tokens", NewToken, body=schemas.TokenLabel, statuses=(201,))
def make_token(label: str) -> NewToken:
    """Make a token. It is shown only this once"""
    token = account_actions.new_token(required_caller().id, label)
    return NewToken(token_id(token), token)


@routes.endpoint_for("DELETE /me/tokens/<token_id>", None)
def revoke_token(token_id: str) -> None:
    """Revoke a token

    The tokens that came from it end too, and a webhook that they set. A guest's private link is replaced.
    """
    account_actions.revoke(required_caller().id, token_id)
