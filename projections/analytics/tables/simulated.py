"""Keeps simulations by changed rules or bots out of a folder that holds those from before the change."""

import msgspec

from projections.analytics.tables.folder import BadFolder, Folder, connect
from projections.analytics.tables.rows import Rows


class EarlierSimulations:
    """A simulated match's id comes from its terms and seed, so the same code would play it the same again."""

    def __init__(self, folder: Folder) -> None:
        self._path = folder.path
        self._outcomes: dict[str, tuple[int, list[int]]] = {}
        if (seats := folder.source("seats")) and (actions := folder.source("actions")):
            simulated = "WHERE starts_with(match_id, 'sim') GROUP BY 1"
            query = (
                f"FROM (SELECT match_id, count(*) FROM {actions} {simulated}) "
                f"JOIN (SELECT match_id, list(score ORDER BY seat) FROM {seats} {simulated}) USING (match_id)"
            )
            with connect() as database:
                self._outcomes = {row[0]: row[1:] for row in database.execute(query).fetchall()}

    def check(self, rows: Rows) -> None:
        if earlier := self._outcomes.get(rows.match_id):
            scores = [msgspec.json.decode(seat)["score"] for seat in rows.tables["seats"].splitlines()]
            if earlier != (rows.tables["actions"].count(b"\n"), scores):
                raise BadFolder(
                    f"{self._path} holds these matches as other rules or bots played them. Use a new folder."
                )
