"""Scripts, styles and pictures have their hash in their address, so that a browser keeps them for good."""

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import Any

from flask import Flask, Response, g

from domain.contract.refusal import NotFound
from projections.render.frame import Drawing

_A_YEAR = 365 * 24 * 3600
_STAMPED = re.compile(r"v-([0-9a-f]{12})/(.+)")


def stamp_static_files(app: Flask) -> None:
    # One stamp for the folder, in the path, since scripts import each other by relative addresses.
    stamp = stamp_of(*sorted(each for each in Path(app.static_folder or "").rglob("*") if each.is_file()))

    @app.url_defaults
    def add(endpoint: str, values: dict[str, Any]) -> None:
        if endpoint == "static":
            values["filename"] = f"v-{stamp}/{values['filename']}"

    @app.url_value_preprocessor
    def remove(endpoint: str | None, values: dict[str, Any] | None) -> None:
        if endpoint == "static" and values and (found := _STAMPED.fullmatch(values["filename"])):
            g.is_stamped, values["filename"] = found[1] == stamp, found[2]

    @app.after_request
    def keep(response: Response) -> Response:
        return kept_for_good(response) if g.get("is_stamped") and response.status_code == 200 else response


@cache
def stamp_of(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def art_of(drawing: Drawing | None, name: str, by: str = "public") -> Response:
    """A picture that a board draws from the content alone."""
    if not (drawing and name in drawing.art):
        raise NotFound("The board has no such picture.")
    return kept_for_good(Response(drawing.art[name], mimetype="image/svg+xml"), by)


def kept_for_good(response: Response, by: str = "public") -> Response:
    response.headers["Cache-Control"] = f"{by}, max-age={_A_YEAR}, immutable"
    return response
