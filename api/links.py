"""Addresses for people to pass on."""

from typing import Any

from flask import request, url_for

from api.services import services


def absolute(endpoint: str, **values: Any) -> str:
    """Under the public address if the operator gave one, or else the one that this request came to."""
    site = services().public_url
    if site is None:
        return url_for(endpoint, **values, _external=True)
    return site + url_for(endpoint, **values).removeprefix(request.script_root)
