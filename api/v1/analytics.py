"""Routes for figures over the history."""

from api.v1.routing import Routes

routes = Routes("analytics", __name__, description="Figures over the history")
