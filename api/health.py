"""Routes for load balancers and monitors."""

from flask import Blueprint, Response

from api.services import services

routes = Blueprint("health", __name__)


@routes.get("/healthz")
def alive() -> dict[str, str]:
    return {"status": "ok"}


@routes.get("/readyz")
def ready() -> dict[str, str]:
    services().store.check()
    return {"status": "ready"}


@routes.get("/metrics")
def metrics() -> Response:
    return Response(services().metrics.text(), content_type="text/plain; version=0.0.4; charset=utf-8")
