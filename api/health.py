"""Routes for load balancers and monitors."""

from flask import Blueprint

from api.services import engine

routes = Blueprint("health", __name__)


@routes.get("/healthz")
def alive() -> dict[str, str]:
    return {"status": "ok"}


@routes.get("/readyz")
def ready() -> dict[str, str]:
    engine().store.redis.ping()
    return {"status": "ready"}
