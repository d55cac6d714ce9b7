"""Typed values to plain data and back. Exact fractions travel as text, such as "7/2"."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar, cast

import msgspec

T = TypeVar("T")


def _encode_other(value: object) -> str:
    if isinstance(value, Fraction):
        return str(value)
    raise NotImplementedError(f"A struct cannot hold a {type(value).__name__}")


def _decode_other(kind: type, value: object) -> Fraction:
    if kind is Fraction and isinstance(value, str | int | Fraction):
        # Fraction would hang on working out "1e999999999".
        if isinstance(value, str) and "e" in value.lower():
            raise ValueError(f"{value!r:.40} is not a fraction such as 1/2")
        try:
            return Fraction(value)
        except ZeroDivisionError as error:
            raise ValueError(f"{value!r} divides by zero") from error
    raise TypeError(f"Expected {kind.__name__}, got {type(value).__name__}")


_packer = msgspec.msgpack.Encoder(enc_hook=_encode_other)
_json = msgspec.json.Encoder(enc_hook=_encode_other)


@cache
def _unpacker(kind: Hashable) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind, dec_hook=_decode_other)


@cache
def json_reader(kind: Hashable) -> Callable[[bytes | msgspec.Raw], Any]:
    return msgspec.json.Decoder(kind, dec_hook=_decode_other).decode


def to_json(value: object) -> bytes:
    return _json.encode(value)


def to_data(value: object) -> Any:
    """The value as JSON would hold it: dicts with text keys, lists, text and numbers."""
    return msgspec.json.decode(_json.encode(value))


def from_data(data: object, kind: type[T]) -> T:
    """Raises msgspec.ValidationError, which names the field at fault."""
    return msgspec.convert(data, kind, dec_hook=_decode_other, str_keys=True)


def pack(value: object) -> bytes:
    return _packer.encode(value)


def unpack(packed: bytes, kind: type[T]) -> T:
    value: T = _unpacker(cast(Hashable, kind)).decode(packed)
    return value


def clone(value: T) -> T:
    """A deep copy, many times faster than copy.deepcopy."""
    return unpack(pack(value), type(value))
