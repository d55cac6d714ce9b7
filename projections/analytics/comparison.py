"""The figures of a changed content pack, beside those of the standard one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from statistics import NormalDist
from typing import Any

from projections.analytics.figure import Column, Figure, Row, bar_label, in_words
from projections.analytics.inference import Estimate, Z, difference, share_of

MOST_DIFFERENCES = 15
_PACK = Column("pack", "Pack", "text")
_ABSENT = object()


def side_by_side(standard: Figure, changed: Figure) -> list[Figure]:
    """Bars share a chart. Anything else is shown twice."""
    packs = {"standard": standard, "changed": changed}
    if standard.plot and standard.plot.kind != "bars":
        return [
            replace(figure, id=f"{figure.id}_{pack}", title=f"{figure.title}: {pack} pack")
            for pack, figure in packs.items()
        ]
    rows = [{"pack": pack} | row for pack, figure in packs.items() for row in figure.rows]
    if standard.plot:
        order = {
            label: place
            for place, label in enumerate(dict.fromkeys(bar_label(standard, row) for row in rows))
        }
        rows.sort(key=lambda row: order[bar_label(standard, row)])
    plot = standard.plot and replace(standard.plot, series="pack")
    return [replace(standard, columns=[_PACK, *standard.columns], rows=rows, plot=plot)]


def differences(standard: Sequence[Figure], changed: Sequence[Figure], matches: int) -> Figure:
    """The measures that moved furthest, as a multiple of what chance would do."""
    found = [each for pair in zip(standard, changed, strict=True) for each in _compared(*pair, matches)]
    # Among hundreds of measures, some pass a 95% test by chance. This is Bonferroni's bar for all at once.
    bar = NormalDist().inv_cdf(1 - 0.025 / max(1, len(found)))
    found.sort(key=lambda each: -each[0])
    titles = ("Figure", "Measure", "Standard", "Changed", "Difference (95%)", "Verdict")
    keys = ("figure", "measure", "standard", "changed", "difference", "verdict")
    return Figure(
        "differences",
        "What the change does",
        f"The largest of {len(found)} differences. Clear: too large for chance, even among so many. "
        "Possible: chance does this to one measure in twenty, so play more matches to tell.",
        [Column(key, title, "text") for key, title in zip(keys, titles, strict=True)],
        [
            row | {"verdict": "clear" if z > bar else "possible"}
            for z, row in found[:MOST_DIFFERENCES]
            if z > Z
        ],
    )


def _compared(standard: Figure, changed: Figure, matches: int) -> Iterator[tuple[float, Row]]:
    plot = standard.plot
    # A pack cannot change the dice.
    if plot is None or plot.kind not in ("bars", "lines") or standard.id == "dice":
        return
    form = standard.column(plot.y).form

    def name(row: Row) -> str:
        if plot.kind == "bars":
            return bar_label(standard, row)
        return f"{row[plot.series or '']}, {standard.column(plot.x).title.lower()} {row[plot.x]}"

    before, after = (
        {name(row): Estimate(row[plot.y], row["low"], row["high"]) for row in figure.rows}
        for figure in (standard, changed)
    )
    # A label that never came up still gets an interval, since it may only be rare.
    zero = share_of(0, matches)
    for label in before | after:
        if not (standard.absent_is_zero or (label in before and label in after)):
            continue
        old, new = before.get(label, zero), after.get(label, zero)
        change, low, high = difference(old, new)
        if low is not None and high is not None:
            margin = change - low if change > 0 else high - change
            row = {
                "figure": standard.title,
                "measure": label,
                "standard": in_words(old.value, form),
                "changed": in_words(new.value, form),
                "difference": "{} ({} to {})".format(*(in_words(each, form) for each in (change, low, high))),
            }
            yield (Z * abs(change) / margin if margin else inf if change else 0), row


def pack_changes(standard: object, changed: object) -> Figure:
    columns = [Column(key, key.capitalize(), "text") for key in ("place", "standard", "changed")]
    return Figure("pack", "What was changed", "", columns, list(_changes(standard, changed, "")))


def _changes(old: Any, new: Any, place: str) -> Iterator[Row]:
    old_parts, new_parts = _parts(old), _parts(new)
    if old_parts is not None and new_parts is not None:
        for key in old_parts | new_parts:
            inner = f"{place}.{key}" if place else str(key)
            yield from _changes(old_parts.get(key, _ABSENT), new_parts.get(key, _ABSENT), inner)
    elif old != new:
        old_text, new_text = (None if each is _ABSENT else str(each) for each in (old, new))
        yield {"place": place, "standard": old_text, "changed": new_text}


def _parts(data: object) -> dict[Any, Any] | None:
    """Cards are matched by id, so that adding one card does not seem to change all after it."""
    if isinstance(data, dict):
        return data
    if isinstance(data, list) and all(isinstance(item, dict) for item in data):
        by_id = {str(item.get("id", index)): item for index, item in enumerate(data, 1)}
        return by_id if len(by_id) == len(data) else dict(enumerate(data, 1))
    return None
