"""The pages of figures and charts."""

from flask import Blueprint

routes = Blueprint("stats", __name__)
