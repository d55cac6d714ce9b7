"""Random play over the API, for making a release's matches and for playing them on."""

from tests.support.http import ok

SHIP_NAME = "Žlutá <Ponorka>"


def at_rest(seat):
    """The view, once the match has ended or waits for people only."""

    def rests(view):
        bots = {each["seat"] for each in view["seats"] if each["bot"]}
        waiting = view["waiting"]
        return view["status"] != "playing" or (waiting["on"] == "seats" and bots.isdisjoint(waiting["seats"]))

    return seat.when(rests)


def next_move(seats, rng):
    """A seat that is asked, with the body of an action for it. None, if the match has ended."""
    view = at_rest(seats[0])
    if view["status"] == "finished":
        return None
    seat = next(seat for seat in seats if seat.seat in view["waiting"]["seats"])
    prompt = seat.view()["prompt"]
    action = rng.choice(prompt["actions"])["action"]
    if "name" in action and action["name"] is None:
        action["name"] = SHIP_NAME
    return seat, {"prompt": prompt["id"], "action": action}


def play(seats, moves, rng):
    """So many moves, or fewer if the match ends. Returns the first seat's view."""
    for _ in range(moves):
        if not (move := next_move(seats, rng)):
            break
        seat, body = move
        ok(seat.post("/actions", **body))
    return at_rest(seats[0])
