"""A file's bytes as text, whichever editor or spreadsheet saved them."""

import codecs
import re

from domain.packs.source import Spot

_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_WESTERN = "cp1252"
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|\xe2[\x80-\xbf]{2}")
# What other code pages look like when read as the Western one: runs of accents, and signs inside words.
_NOT_WESTERN = re.compile(
    r"[À-ÿ]{4}|(?<![A-Za-zÀ-ÿ])[À-ÿ]{3}(?![A-Za-z])|[ƒˆ˜¤¦¨¯¸¬]|[a-z][À-Þ]|[a-z][ŠŒŽŸ]|[A-Z][ŠŒŽŸ][a-z]"
    r"|[A-Za-z][‚„†‡‰‹›¡¢£¥§©ª±³¶¹¼½¾¿÷][A-Za-z]"
)
_SAVE_AS = 'Save it as UTF-8, or name its encoding in turnstream.toml, as in encoding = "cp1250".'
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffd-\uffff]")


def decode(file: str, saved: bytes, legacy: str | None, notes: list[str]) -> str:
    """With plain line ends. `legacy` is the encoding of a file that is not Unicode, if it is known."""
    if saved.startswith(_WORKBOOKS):
        raise Spot(file).fault("this is a workbook or a document, not text. Use Save As, and choose CSV.")
    encoding = _unicode_encoding(saved) or legacy or _WESTERN
    try:
        text = saved.decode(encoding)
    except UnicodeError as error:
        before = saved[: getattr(error, "start", 0)].decode("latin-1")
        raise _spot(file, before).fault(f"this is not {encoding} text. {_SAVE_AS}") from error
    text = re.sub(r"\r\r?\n|\r", "\n", text.replace("\ufeff", "").rstrip("\x1a"))
    if found := _NOT_TEXT.search(text):
        cause = f"it holds U+{ord(found[0]):04X}, which is a control character or a letter lost in saving."
        raise _spot(file, text[: found.start()]).fault(cause)
    if encoding == _WESTERN and not legacy:
        _check_guess(file, saved, text, notes)
    return text


def _unicode_encoding(saved: bytes) -> str | None:
    for mark, encoding in _MARKED.items():
        if saved.startswith(mark):
            return encoding
    if b"\0" in saved[:2] and saved[:2] != b"\0\0":
        return "utf-16-le" if saved[0] else "utf-16-be"
    try:
        saved.decode()
    except UnicodeDecodeError:
        return None
    return "utf-8"


def _check_guess(file: str, saved: bytes, text: str, notes: list[str]) -> None:
    """Bytes do not name their code page, so the guess is refused if it looks wrong, and else told."""
    if mixed := _UTF8_LETTER.search(saved):
        spot = _spot(file, saved[: mixed.start()].decode("latin-1"))
        raise spot.fault(f"this line looks like UTF-8, but the rest of the file is not. {_SAVE_AS}")
    odd = _NOT_WESTERN.search(text)
    if found := odd or re.search(r"[^\x00-\x7f]", text):
        spot = _spot(file, text[: found.start()])
        sample = text[max(0, found.start() - 12) : found.end() + 12].replace("\n", " ")
        if odd:
            raise spot.fault(f"the file is not UTF-8, and as Windows-1252 it reads {sample!r}. {_SAVE_AS}")
        notes.append(f"{spot}: read as Windows-1252, which gives {sample!r}. If that is wrong: {_SAVE_AS}")


def _spot(file: str, before: str) -> Spot:
    return Spot(file, before.count("\n") + 1)
