"""A verifier of chain and dice that follows docs/export-format.md, with the standard library alone."""

import hashlib
import hmac
import itertools
import json


def sha256(data):
    return hashlib.sha256(data).digest()


def canonical(value):
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: key.encode("utf-16-be"))
        return b"{" + b",".join(canonical(key) + b":" + canonical(value[key]) for key in keys) + b"}"
    if isinstance(value, list):
        return b"[" + b",".join(map(canonical, value)) + b"]"
    return json.dumps(value, ensure_ascii=False).encode()


def outcome(seed, entropies, n, asked):
    digest = sha256(b"".join(sha256(entropy.encode()) for entropy in entropies)).hex()
    blocks = (
        hmac.digest(seed, f"chance:{digest}:{n}:{block}".encode(), "sha256") for block in itertools.count()
    )
    words = (int.from_bytes(block[start : start + 4], "big") for block in blocks for start in range(0, 32, 4))

    def below(bound):
        return next(word % bound for word in words if word < 2**32 - 2**32 % bound)

    if asked["kind"] == "dice":
        return [below(asked["sides"]) + 1 for _ in range(asked["count"])]
    items = list(asked["items"])
    return [items.pop(below(len(items))) for _ in range(asked["count"])]


def chained(seed, events):
    """Each event's hash."""
    previous = bytes(32)
    for seq, event in enumerate(events, 1):
        salt = hmac.digest(seed, f"salt:{seq}".encode(), "sha256")
        body = canonical({key: value for key, value in event.items() if key != "hash"})
        previous = sha256(previous + sha256(salt + body))
        yield previous.hex()


def first_bad_event(export):
    """Its seq, or None if chain and dice are sound."""
    header, *events = [json.loads(line) for line in export.splitlines()]
    seed, created = bytes.fromhex(header["seed"]), events[0]["data"]
    expected = (sha256(seed).hex(), sha256(canonical(header["content"])).hex())
    if (created.get("commitment"), created.get("terms", {}).get("content")) != expected:
        return 1
    entropies, n = [], 0
    for seq, (event, own_hash) in enumerate(zip(events, chained(seed, events), strict=True), 1):
        data = event["data"]
        if (event["seq"], event["hash"]) != (seq, own_hash):
            return seq
        if event["type"] == "SeatTaken":
            entropies.append(data["entropy"])
        if event["type"] == "ChanceResolved" and not event.get("inherited"):
            n += 1
            if (data["n"], data["outcome"]) != (n, outcome(seed, entropies, n, data["asked"])):
                return seq
    return (
        None if (len(events), events[-1]["hash"]) == (header["events"], header["head"]) else len(events) + 1
    )
