"""Reads requests' bodies, within stated limits."""

import re
from typing import Any

import msgspec
from flask import request
from werkzeug.exceptions import RequestEntityTooLarge

from domain.contract.refusal import Refusal

MAX_BODY_BYTES = 64 * 1024
MAX_DEPTH = 16

_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)


class UnreadableJson(Refusal):
    code = "unreadable_json"


def refuse_long_body() -> None:
    """Before any form is read: Werkzeug would take the start of a chunked one for the whole."""
    if request.method not in ("GET", "HEAD") and len(request.get_data()) > MAX_BODY_BYTES:
        raise RequestEntityTooLarge


def json_body() -> Any:
    """The request's JSON, whatever type it claims to be. No body at all reads as an empty object."""
    return read_json(request.get_data().removeprefix(b"\xef\xbb\xbf") or b"{}")


def read_json(raw: bytes) -> Any:
    depth = 0
    for token in _STRING_OR_BRACKET.findall(raw):
        depth += (token in (b"[", b"{")) - (token in (b"]", b"}"))
        if depth > MAX_DEPTH:
            raise UnreadableJson(f"The JSON is nested more than {MAX_DEPTH} deep.")
    try:
        return msgspec.json.decode(raw)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UnreadableJson(f"The body cannot be read as JSON: {error}.") from error
