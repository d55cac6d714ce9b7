"""A bounded cache for what a page looks up hundreds of times. cachetools takes 20 times as long a hit."""

from collections.abc import Hashable
from typing import TypeVar

KeyT = TypeVar("KeyT", bound=Hashable)
ValueT = TypeVar("ValueT")


class Memo(dict[KeyT, ValueT | None]):
    """`memo[key]` is None for a key that is not kept.

    When one half is full, it becomes the older half, and what is not used before the next time is dropped.
    """

    def __init__(self, most: int) -> None:
        self._half, self._size = most // 2, 0
        self._sizes: dict[KeyT, int] = {}
        self._older: dict[KeyT, tuple[ValueT | None, int]] = {}

    def __missing__(self, key: KeyT) -> ValueT | None:
        value, size = self._older.pop(key, (None, 0))
        return None if value is None else self.keep(key, value, size)

    def keep(self, key: KeyT, value: ValueT, size: int = 1) -> ValueT:
        if self._size + size > self._half:
            sizes, self._sizes, self._size = self._sizes, {}, 0
            self._older = {each: (kept, sizes.get(each, 1)) for each, kept in self.copy().items()}
            self.clear()
        self[key], self._size = value, self._size + size
        if size != 1:
            self._sizes[key] = size
        return value
