"""A pack file's bytes as text."""

import codecs
import re

import webencodings

from domain.packs.source import MANIFEST, Location

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd-\uffff]")
_ADVICE = 'Save it as UTF-8, or name its encoding in turnstream.toml, as in encoding = "cp1252".'


def decode(file: str, saved: bytes, encoding: str = "utf-8") -> str:
    """The text, with plain line ends. `encoding` is for a file that is not Unicode."""
    if saved.startswith(_WORKBOOK_SIGNATURES):
        raise Location(file).error("this is a workbook or a document, not text. Use Save As, and choose CSV.")
    advice = "Save it as UTF-8." if file.lower() == MANIFEST else _ADVICE
    if saved.decode(errors="ignore").encode() == saved:
        encoding = "utf-8"
    try:
        # Not by its label: the web's labels lack some of Python's codecs, such as cp850.
        codec = webencodings.Encoding(encoding, codecs.lookup(encoding))
        text: str = webencodings.decode(saved, codec, errors="strict")[0]
    except UnicodeError as error:
        line = saved.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Location(file, line).error(f"this is not {encoding} text. {advice}") from error
    text = re.sub(r"\r\r?\n|\r", "\n", text.replace("\ufeff", "").rstrip("\x1a"))
    if found := _NOT_TEXT.search(text):
        cause = f"it holds U+{ord(found[0]):04X}, which is a control character or a letter lost in saving."
        raise Location(file, text.count("\n", 0, found.start()) + 1).error(f"{cause} {advice}")
    return text
