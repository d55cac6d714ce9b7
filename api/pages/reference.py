"""The API's reference page, made from its OpenAPI document."""

from flask import Blueprint, current_app, render_template

routes = Blueprint("reference", __name__)


@routes.get("/api")
def page() -> str:
    return render_template("reference.html", spec=current_app.extensions["openapi"].to_dict())
