"""The addresses that pages link to."""

from collections.abc import Hashable
from typing import Any

from flask import request, url_for

from domain.memo import Memo

_built = Memo[Hashable, str](10_000)


def page_url(endpoint: str, **values: Any) -> str:
    """As `url_for`. A match's page has the same forty at every move, and each takes long to build."""
    if values and "match_id" not in values and endpoint != "static":
        return url_for(endpoint, **values)
    key = endpoint, request.script_root, *values.items()
    return _built[key] or _built.keep(key, url_for(endpoint, **values))
