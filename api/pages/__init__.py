"""The pages: server-rendered Jinja, with a cookie and CSRF protection."""

from calendar import month_abbr
from datetime import datetime, timedelta

import segno
from flask import Flask
from flask_wtf.csrf import CSRFProtect

from api.auth import caller, count_command
from api.pages import (
    account,
    audit,
    class_door,
    explorer,
    games,
    groups,
    home,
    live,
    match,
    match_commands,
    new_match,
    replay,
    review,
    sign_in,
    stats,
    tournaments,
)
from api.pages.addresses import page_url
from api.pages.forms import check_whose_form, hidden_fields
from api.pages.onward import sign_in_link, this_page
from api.services import absolute
from domain.pieces.words import counted, listed
from domain.plugins.registry import game_name
from projections.render.drawing import seat_badge

_MODULES = (
    home,
    games,
    new_match,
    match,
    live,
    replay,
    review,
    match_commands,
    audit,
    stats,
    explorer,
    account,
    sign_in,
    groups,
    class_door,
    tournaments,
)


def register(app: Flask) -> None:
    app.config.update(WTF_CSRF_CHECK_DEFAULT=False, WTF_CSRF_TIME_LIMIT=None, WTF_CSRF_SSL_STRICT=False)
    csrf = CSRFProtect(app)
    app.jinja_env.globals |= {
        "me": caller,
        "hidden_fields": hidden_fields,
        "url_for": page_url,
        "seat_badge": seat_badge,
        "absolute": absolute,
        "game_name": game_name,
        "sign_in_link": sign_in_link,
        "this_page": this_page,
    }
    app.jinja_env.filters |= {"counted": counted, "listed": listed, "qr_code": qr_code, "duration": duration}
    app.jinja_env.filters |= {"time_left": time_left, "day_and_month": day_and_month}
    for module in _MODULES:
        app.register_blueprint(module.routes)
        # The second request of a double click on "Sign in" may already come from the new player.
        checks = [csrf.protect, count_command, *([] if module is sign_in else [check_whose_form])]
        app.before_request_funcs.setdefault(module.routes.name, []).extend(checks)
    app.register_blueprint(sign_in.unguarded)
    # Last, since its macros see only the globals that exist by now.
    app.jinja_env.globals["parts"] = app.jinja_env.get_template("parts.html").module


def qr_code(link: str) -> str:
    return segno.make(link, error="m").svg_data_uri(scale=4, border=3, light="#fff")


def time_left(seconds: int) -> str:
    if seconds >= 3600:
        days, hours = divmod(seconds // 3600, 24)
        return f"{days}d {hours}h" if days else f"{hours}h {seconds // 60 % 60}m"
    return f"{seconds // 60}:{seconds % 60:02}"


def day_and_month(iso: str) -> str:
    """Of the last moment before that time, since being away to midnight is being away to the day before."""
    last = datetime.fromisoformat(iso) - timedelta(seconds=1)
    return f"{last.day} {month_abbr[last.month]}"


def duration(seconds: int) -> str:
    units = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
    return next(counted(seconds // size, unit) for unit, size in units.items() if seconds % size == 0)
