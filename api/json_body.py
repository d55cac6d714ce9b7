"""Reads JSON from outside, within stated limits."""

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


def json_body() -> Any:
    """The request's JSON, whatever type it claims to be. No body at all reads as an empty object."""
    raw = request.get_data()
    if len(raw) > MAX_BODY_BYTES:
        raise RequestEntityTooLarge
    return read_json(raw.removeprefix(b"\xef\xbb\xbf") or b"{}")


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
