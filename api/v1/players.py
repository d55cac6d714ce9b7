"""Routes for players."""

from msgspec import Struct

from api.auth import required_caller
from api.services import engine
from api.v1 import schemas
from api.v1.routing import Routes
from events.players import Player

routes = Routes("players", __name__, description="Players and their tokens")


class PlayerWithToken(Struct):
    id: str
    name: str
    token: str


@routes.endpoint_for("POST /players", PlayerWithToken, body=schemas.NewPlayer, statuses=(201,), token=False)
def create_player(name: str) -> PlayerWithToken:
    """Make a guest"""
    player, token = engine().players.create(name)
    return PlayerWithToken(player.id, player.name, token)


@routes.endpoint_for("GET /me", Player, token=True)
def me() -> Player:
    """Whose token this is"""
    return required_caller()
