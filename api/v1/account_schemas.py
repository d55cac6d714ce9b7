"""The shapes of requests about accounts."""

from marshmallow import Schema, fields, validate

from api.v1.schemas import Flag, about

_SHORT = validate.Length(max=320)


class NewPlayer(Schema):
    name = fields.String(required=True, **about("At most 40 characters. It need not be unique."))


class Login(Schema):
    login = fields.String(required=True, validate=_SHORT, **about("Letter case does not matter."))


class SignIn(Login):
    password = fields.String(required=True, validate=_SHORT)


class CurrentPassword(Schema):
    current_password = fields.String(load_default="", validate=_SHORT, **about("A guest has none."))


class NewLogin(SignIn, CurrentPassword):
    pass


class NewEmail(CurrentPassword):
    email = fields.String(required=True, validate=_SHORT, **about("Empty text removes it."))


class Link(Schema):
    link = fields.String(required=True, validate=_SHORT, **about("The link's last part."))


class Reset(Link):
    password = fields.String(required=True, **about("8 to 200 characters."))


class Preferences(Schema):
    name = fields.String()
    mail_notices = Flag()
    webhook = fields.String(**about("An address to post notices to. Empty text removes it."))


class TokenLabel(Schema):
    label = fields.String(load_default="API token")
