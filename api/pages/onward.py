"""Where someone was going when they were asked to sign in: the `next` of an address."""

import re

from flask import redirect, request, url_for
from werkzeug import Response

# A browser reads a second slash, or a backslash, as the start of another site's name.
_LOCAL_PATH = re.compile(r"/(?!/)[!-\[\]-~]{0,1000}")


def going_to() -> str:
    return local_path(request.args.get("next", ""))


def local_path(wanted: str) -> str:
    """Empty unless it is a path on this site."""
    return wanted if _LOCAL_PATH.fullmatch(wanted) else ""


def onward(path: str, otherwise: str = "home.mine") -> Response:
    return redirect(request.script_root + path if path else url_for(otherwise), 303)


def this_page() -> str:
    return request.full_path.removesuffix("?")


def sign_in_link() -> str:
    """Leads back to this page or, from a page that is itself about signing in, to where that was going."""
    is_a_goal = request.method == "GET" and request.blueprint != "sign_in" and request.path != "/"
    return url_for("sign_in.form", next=(this_page() if is_a_goal else going_to()) or None)
