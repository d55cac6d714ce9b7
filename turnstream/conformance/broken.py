"""How the suite reports a fault."""

from domain.codec import to_data


class Broken(Exception):
    def __init__(self, check: str, how: str) -> None:
        super().__init__(f"{check}: {how}")
        self.check = check


def require(holds: object, check: str, how: str) -> None:
    if not holds:
        raise Broken(check, how)


def require_same(one: object, other: object, check: str, how: str) -> None:
    if one != other and (place := _first_difference(to_data(one), to_data(other), "$")):
        raise Broken(check, f"{how} They differ at {place}.")


def _first_difference(one: object, other: object, place: str) -> str | None:
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        parts = [(one[key], other[key], f"{place}.{key}") for key in one]
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        parts = [(*pair, f"{place}[{index}]") for index, pair in enumerate(zip(one, other, strict=True))]
    else:
        return None if one == other else f"{place}: {one!r:.200} and {other!r:.200}"
    return next(filter(None, (_first_difference(*part) for part in parts)), None)
