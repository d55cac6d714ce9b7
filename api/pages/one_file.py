"""Static scripts and styles in a form that one HTML file can hold, with no build step."""

import base64
import hashlib
import json
import posixpath
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_STATIC = Path(__file__).parents[1] / "static"
_IMPORT = re.compile(r"""^(import [^;]*? from )["'](\.[^"']+)["']""", re.MULTILINE)


@dataclass(frozen=True)
class Modules:
    import_map: str
    entry: str
    """The address of a script that starts the first module."""
    licences: dict[str, str]
    """Of the vendored libraries among them, by name."""

    @property
    def import_map_hash(self) -> str:
        """By which a content security policy allows it."""
        return "sha256-" + base64.b64encode(hashlib.sha256(self.import_map.encode()).digest()).decode()


@cache
def embedded_modules(entry: str) -> Modules:
    """A module and all that it imports."""
    sources: dict[str, str] = {}
    _collect(entry, sources)
    imports = {name: _data_url("text/javascript", source) for name, source in sorted(sources.items())}
    libraries = sorted({name.split("/")[1] for name in sources if name.startswith("vendor/")})
    return Modules(
        json.dumps({"imports": imports}, indent=1),
        _data_url("text/javascript", f'import "{entry}";'),
        {library: _read(f"vendor/{library}/LICENSE") for library in libraries},
    )


def embedded_styles(*names: str) -> str:
    return _data_url("text/css", "\n".join(map(_read, names)))


def _collect(name: str, sources: dict[str, str]) -> None:
    # A data: address has no folder, so each relative import becomes a name in the import map.
    def by_name(found: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))
        _collect(imported, sources)
        return f'{found[1]}"{imported}"'

    if name not in sources:
        sources[name] = ""  # Ends a cycle of imports.
        sources[name] = _IMPORT.sub(by_name, _read(name))


def _read(name: str) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};charset=utf-8;base64,{base64.b64encode(text.encode()).decode()}"
