"""The people on a release's server, and notes of what they were given."""

import random

from tests.release.playing import at_rest
from tests.support.http import Seat, ok


class Club:
    def __init__(self, server):
        self.server, self.rng = server, random.Random(0)
        self.people, self.matches, self.repeats = {}, {}, []

    def person(self, name):
        if name not in self.people:
            self.people[name] = self.server.person(name)
        return self.people[name]

    def keyed(self, person, path, body):
        """Posts with an Idempotency-Key, and keeps the request to be sent again."""
        key = f"key-{len(self.repeats)}"
        response = person.post(path, body, key)
        request = {"by": person.name, "path": path, "body": body, "key": key}
        self.repeats.append(request | {"status": response.status_code, "answer": ok(response)})
        return ok(response)

    def start(self, name, game, players=("Ada", "Bo"), bots=(), **terms):
        """The people's seats in a new match, which the first of them hosts."""
        host, *guests = map(self.person, players)
        seats = terms.pop("seats", ["me", *["open"] * len(guests), *bots])
        made = self.keyed(host, "/matches", {"game": game, "seats": seats, "visibility": "public"} | terms)
        return self.seat_guests(name, made, host, guests)

    def seat_guests(self, name, made, host, guests):
        self.note(name, made["id"], host, made["hash"])
        for guest in guests:
            ok(guest.post(f"/matches/{made['id']}/join", {"invite": made["invite"]}))
        return self.seats(name)

    def note(self, name, match, host, *receipts):
        self.matches[name] = {"id": match, "host": host.name, "receipts": list(receipts)}

    def host(self, name):
        """The host, as a spectator."""
        return Seat(self.people[self.matches[name]["host"]], self.matches[name]["id"])

    def seats(self, name):
        by_id = {person.id: person for person in self.people.values()}
        view = self.host(name).view()
        held = [each for each in view["seats"] if each["player"] in by_id and not each["bot"]]
        return [Seat(by_id[each["player"]], view["id"], each["seat"]) for each in held]

    def note_last_receipts(self):
        for name, match in self.matches.items():
            view = at_rest(self.host(name))
            match |= {"game": view["game"], "status": view["status"], "version": view["version"]}
            match["receipts"].append(view["hash"])
