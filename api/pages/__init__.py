"""The pages: server-rendered Jinja, with a cookie and CSRF protection."""

from flask import Flask
from flask_wtf.csrf import CSRFProtect

from api.auth import caller
from api.pages import audit, games, home, match, match_commands, new_match, reference, stats
from domain.words import counted, listed
from projections.drawing import seat_badge

_MODULES = (home, games, new_match, match, match_commands, audit, reference, stats)


def register(app: Flask) -> None:
    app.config.update(WTF_CSRF_CHECK_DEFAULT=False, WTF_CSRF_TIME_LIMIT=None, WTF_CSRF_SSL_STRICT=False)
    csrf = CSRFProtect(app)
    app.jinja_env.globals |= {"me": caller, "seat_badge": seat_badge}
    app.jinja_env.filters |= {"counted": counted, "listed": listed}
    for module in _MODULES:
        app.register_blueprint(module.routes)
        app.before_request_funcs.setdefault(module.routes.name, []).append(csrf.protect)
