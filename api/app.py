"""Makes the Flask app."""

from collections.abc import Callable
from datetime import timedelta
from wsgiref.types import WSGIApplication

from flask import Flask, Request, Response, current_app, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask_compress import Compress
from werkzeug.middleware.proxy_fix import ProxyFix

from api import health, pages, problems, v1
from api.auth import count_read
from api.json_body import MAX_BODY_BYTES, refuse_long_body
from api.request_counts import timed
from api.services import Services, services
from api.static_files import stamp_static_files
from domain.contract.refusal import Busy
from domain.plugins.registry import installed_games
from events.store.connection import REDIS_ERRORS
from projections.render.quick_jinja import make_quick

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-src 'self'; frame-ancestors "
)


class _Cookies(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        # Setting up the signature check is slow, so it is skipped for programs, which send no cookie.
        return (
            super().open_session(app, request) if "HTTP_COOKIE" in request.environ else self.session_class()
        )

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure or (services().public_url or "").startswith("https:")


def create_app(
    wired: Services, proxies: int, log_requests: bool, wrap: Callable[[WSGIApplication], WSGIApplication]
) -> Flask:
    """`wrap` adds middleware that sees the caller's own address, and not a proxy's."""
    app = Flask(__name__)
    store = wired.store
    app.extensions["turnstream"] = wired
    app.config.update(
        # One byte more, so that a chunked body which is cut off at the limit is seen to be too long.
        MAX_CONTENT_LENGTH=MAX_BODY_BYTES + 1,
        SECRET_KEY=store.sign("cookies"),
        # Browsers share cookies between the ports of a host, so each store names its own.
        SESSION_COOKIE_NAME=f"turnstream-{store.sign('cookie name').hex()[:6]}",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),
        SESSION_REFRESH_EACH_REQUEST=False,
        COMPRESS_MIMETYPES=["text/html", "text/css", "text/javascript", "image/svg+xml"],
    )
    app.session_interface = _Cookies()
    app.wsgi_app = wrap(timed(app.wsgi_app, log_requests))  # type: ignore[method-assign,assignment]
    if proxies:
        trusted = ProxyFix(app.wsgi_app, x_for=proxies, x_proto=1, x_host=1, x_prefix=1)
        app.wsgi_app = trusted  # type: ignore[method-assign]
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    make_quick(app.jinja_env)
    app.url_map.merge_slashes = False
    installed_games()  # A broken plug-in is reported now, and not at the first visit.
    app.before_request(refuse_long_body)
    app.before_request(count_read)
    v1.register(app)
    pages.register(app)
    app.register_blueprint(health.routes)
    problems.register(app)
    app.after_request(_harden)
    stamp_static_files(app)
    Compress(app)
    app.after_request(_await_replicas)
    return app


def _harden(response: Response) -> Response:
    framed_by = "'self'" if request.endpoint == "games.picture" else "'none'"
    response.headers["Content-Security-Policy"] = _POLICY + framed_by
    response.headers["X-Content-Type-Options"] = "nosniff"
    # Addresses can hold invites.
    response.headers["Referrer-Policy"] = "same-origin"
    if request.endpoint != "static":
        response.headers.setdefault("Cache-Control", "no-store")
    return response


def _await_replicas(response: Response) -> Response:
    """With replicas, no change is acknowledged before they have it."""
    # For a match's commands the writer has already waited, on the match's own node.
    if request.method in ("GET", "HEAD") or response.status_code >= 400 or request.blueprint == "commands":
        return response
    try:
        services().store.replicas.confirm_all()
    except (Busy, *REDIS_ERRORS) as error:
        return current_app.make_response(current_app.handle_user_exception(error))
    return response
