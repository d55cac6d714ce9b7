"""Forgeries of the parts of an export that can be checked without a game's rules."""

import json
from dataclasses import dataclass

import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.events.exports.second_verifier import chained

SOUND = "sound"
REFUSED = "refused"
"""With no one event to blame."""
EITHER = "either"
"""It depends on the dice, but verifiers must still agree on the verdict and the event."""


@dataclass
class Copy:
    """An export to tamper with."""

    header: dict
    events: list
    cut_at: int | None = None

    @classmethod
    def of(cls, export):
        header, *events = map(json.loads, export.splitlines())
        return cls(header, events)

    def saved(self):
        return "\n".join(map(json.dumps, [self.header, *self.events])).encode()[: self.cut_at]

    def rechain(self):
        """As one who knows the seed would. The signature goes, so that it cannot give the forgery away."""
        for seq, event in enumerate(self.events, 1):
            event["seq"] = seq
        hashes = list(chained(bytes.fromhex(self.header["seed"]), self.events))
        for event, own in zip(self.events, hashes, strict=True):
            event["hash"] = own
        self.header |= {"events": len(hashes), "head": hashes[-1], "signature": None}
        return self

    def sign(self, secret):
        key = Ed25519PrivateKey.from_private_bytes(secret)
        signed = rfc8785.dumps({name: self.header[name] for name in ("head", "match", "words")})
        value = key.sign(b"turnstream-export:" + signed).hex()
        self.header["signature"] = {"key": key.public_key().public_bytes_raw().hex(), "value": value}
        return self

    def swap_names(self):
        words = self.header["words"]
        words["{seat:0}"], words["{seat:1}"] = words["{seat:1}"], words["{seat:0}"]
        return self

    def own(self, kind):
        return [event for event in self.events if event["type"] == kind and not event.get("inherited")]

    def command_from(self, first):
        last = next(event for event in self.events[first["seq"] - 1 :] if "waits" in event)
        return self.events[first["seq"] - 1 : last["seq"]]


def other_hex(text, rng):
    at = rng.randrange(len(text))
    return (
        text[:at] + rng.choice([digit for digit in "0123456789abcdef" if digit != text[at]]) + text[at + 1 :]
    )


def changed(value, rng):
    """With one of its leaves changed."""
    if isinstance(value, dict | list) and value:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = changed(value[key], rng)
        return value
    return value + 1 if type(value) is int else f"{value}é"


def other_outcome(roll, rng):
    """One that was possible. None if there is no other."""
    asked, outcome = roll["data"]["asked"], list(roll["data"]["outcome"])
    at = rng.randrange(len(outcome))
    pool = range(1, asked["sides"] + 1) if asked["kind"] == "dice" else asked["items"]
    if not (others := [each for each in pool if each != outcome[at]]):
        return None
    new = rng.choice(others)
    if asked["kind"] == "draw" and new in outcome:
        outcome[outcome.index(new)] = outcome[at]
    outcome[at] = new
    return outcome


# Each returns the first bad event or one of the words above, or None if it does not suit the match.
FORGERIES = []


def forgery(function):
    FORGERIES.append(function)
    return function


@forgery
def changed_event(copy, rng):
    at = rng.randrange(len(copy.events))
    changed(copy.events[at], rng)
    return at + 1


@forgery
def changed_hash(copy, rng):
    event = rng.choice(copy.events)
    event["hash"] = other_hex(event["hash"], rng)
    return event["seq"]


@forgery
def dropped_event(copy, rng):
    return copy.events.pop(rng.randrange(len(copy.events)))["seq"]


@forgery
def dropped_and_renumbered(copy, rng):
    seq = dropped_event(copy, rng)
    for event in copy.events[seq - 1 :]:
        event["seq"] -= 1
    copy.header["events"] -= 1
    return seq if seq <= len(copy.events) else REFUSED


@forgery
def added_event(copy, rng):
    at = rng.randrange(len(copy.events) + 1)
    copy.events.insert(at, rng.choice(copy.events) | {"seq": at + 1, "time": 1})
    return at + 1


@forgery
def play_after_the_end(copy, rng):
    end = len(copy.events)
    copy.events += map(dict, copy.command_from(rng.choice(copy.own("SeatTaken"))))
    copy.rechain()
    return end + 1


@forgery
def swapped_events(copy, rng):
    one, other = sorted(rng.sample(range(len(copy.events)), 2))
    copy.events[one], copy.events[other] = copy.events[other], copy.events[one]
    return one + 1


@forgery
def forged_roll(copy, rng):
    rolls = copy.own("ChanceResolved")
    if not rolls or not (outcome := other_outcome(roll := rng.choice(rolls), rng)):
        return None
    roll["data"]["outcome"] = outcome
    copy.rechain()
    return roll["seq"]


@forgery
def renumbered_roll(copy, rng):
    if not (rolls := copy.own("ChanceResolved")):
        return None
    roll = rng.choice(rolls)
    roll["data"]["n"] += rng.choice([-1, 1, 2])
    copy.rechain()
    return roll["seq"]


@forgery
def other_entropy(copy, rng):
    rng.choice(copy.own("SeatTaken"))["data"]["entropy"] = rng.randbytes(8).hex()
    copy.rechain()
    return EITHER


@forgery
def other_seed_in_the_header(copy, rng):
    copy.header["seed"] = other_hex(copy.header["seed"], rng)
    return 1


@forgery
def other_seed_throughout(copy, rng):
    copy.header["seed"] = copy.events[-1]["data"]["seed"] = rng.randbytes(32).hex()
    copy.rechain()
    return 1


@forgery
def other_seed_at_the_end(copy, rng):
    copy.events[-1]["data"]["seed"] = rng.randbytes(32).hex()
    copy.rechain()
    return len(copy.events)


@forgery
def changed_content(copy, rng):
    content = copy.header["content"]
    copy.header["content"] = changed(content, rng) if content else {"added": 1}
    return 1


@forgery
def other_match_or_game(copy, rng):
    copy.header[rng.choice(["match", "game"])] += "x"
    return 1


@forgery
def changed_header(copy, rng):
    name = rng.choice(["format", "format_version", "events", "head", "complete", "seed", "words"])
    if rng.random() < 0.3:
        del copy.header[name]
    else:
        copy.header[name] = [] if name == "words" else changed(copy.header[name], rng)
    return REFUSED


@forgery
def changed_names(copy, rng):
    changed(copy.header["words"], rng)
    return REFUSED if copy.header.get("signature") else SOUND


@forgery
def changed_signature(copy, rng):
    if not (signature := copy.header.get("signature")):
        return None
    part = rng.choice(["key", "value"])
    signature[part] = rng.choice([other_hex(signature[part], rng), signature[part][2:], "", None])
    return REFUSED


@forgery
def signed_by_another_key(copy, rng):
    copy.swap_names().sign(rng.randbytes(32))
    return SOUND


@forgery
def signature_of_another_chain(copy, rng):
    if not (signature := copy.header.get("signature")):
        return None
    for event in copy.events:
        event["time"] += 1000
    copy.rechain().header["signature"] = signature
    return REFUSED


@forgery
def cut_at_a_line(copy, rng):
    del copy.events[rng.randrange(1, len(copy.events)) :]
    return len(copy.events) + 1


@forgery
def cut_with_the_header_mended(copy, rng):
    seq = cut_at_a_line(copy, rng)
    copy.rechain()
    return seq


@forgery
def cut_at_a_byte(copy, rng):
    whole = copy.saved()
    copy.cut_at = rng.randrange(len(whole))
    return whole[: copy.cut_at + 1].count(b"\n") or REFUSED


@forgery
def falsely_inherited(copy, rng):
    if not (causes := copy.own("ChanceResolved") + copy.own("ActionTaken")):
        return None
    cause = rng.choice(causes)
    if cause["type"] == "ChanceResolved":
        cause["data"]["outcome"] = other_outcome(cause, rng) or cause["data"]["outcome"]
    for event in copy.command_from(cause):
        event["inherited"] = True
    copy.rechain()
    return cause["seq"]


@forgery
def inherited_with_no_parent(copy, rng):
    if not copy.events[0]["data"]["terms"]["parent"]:
        return None
    copy.events[0]["data"]["terms"]["parent"] = None
    copy.rechain()
    return next(event["seq"] for event in copy.events if event.get("inherited"))


@forgery
def one_event_inherited(copy, rng):
    if copy.events[0]["data"]["terms"]["parent"]:
        return None
    event = rng.choice(copy.events)
    event["inherited"] = True
    copy.rechain()
    return event["seq"]


@forgery
def seed_in_another_form(copy, rng):
    copy.header["seed"] = rng.choice([copy.header["seed"].upper(), copy.header["seed"][:2]])
    return REFUSED
