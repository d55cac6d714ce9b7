"""Single values, as they are written in a spreadsheet's cells."""

import re
from fractions import Fraction

from domain.packs.source import TOO_LARGE, Node, quoted

_TRUE = ("true", "yes", "y", "x", "1", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")
_FALSE = ("false", "no", "n", "0", "falsch", "faux", "falso", "onwaar")
_ERRORS = r"#(?:NAME\?|REF!|VALUE!|DIV/0!|N/A|NUM!|NULL!|ERROR!)|Err:5\d\d"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATE = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d\d?[-/. ]+{_MONTH}(?:[-/. ]+\d+)?|{_MONTH}[-/. ]+\d+"
# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NUMERIC = r"[($€£.]?\d(?:[\d.,/:%)-]|e\+?| ?[ap]m| (?=\d+/))*"
_NEEDS_ESCAPE = re.compile(
    rf"'*\s*(?:[=+\-@＝＋－＠].*|{_NUMERIC}|true|false|{_DATE}|{_ERRORS})",
    re.IGNORECASE | re.DOTALL,
)
_DECIMAL = re.compile(r"([+-]?\d{1,15})(?:[.,](\d{1,15}))?")
_SCIENTIFIC = re.compile(r"[+-]?\d(?:[.,]\d{1,15})?[eE][+-]0?\d")
_FRACTION = re.compile(r"[+-]?\d{1,15}/0{0,9}[1-9]\d{0,14}")


def escape_cell(text: str) -> str:
    """Adds a leading apostrophe if a spreadsheet would not otherwise keep the text as text."""
    return f"'{text}" if _NEEDS_ESCAPE.fullmatch(text) else text


def unescape_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NEEDS_ESCAPE.fullmatch(cell[1:]) else cell


def is_spreadsheet_error(cell: str) -> bool:
    return bool(re.fullmatch(_ERRORS, cell))


def boolean(node: Node) -> bool:
    word = re.sub(r"[.,]0{1,2}$", "", str(node.value).strip().casefold())
    if word not in _TRUE + _FALSE:
        raise node.error(f"must be true or false, not {quoted(node.value)}.")
    return word in _TRUE


def whole_number(node: Node) -> int:
    if type(node.value) is int and abs(node.value) < 10**15:
        return node.value
    number = _number(node, "a whole number")
    if number.denominator != 1:
        raise node.error(f"must be a whole number, not {quoted(node.value)}.")
    return int(number)


def fraction(node: Node) -> int | str:
    """A whole number as an int, and any other as text, such as "1/2"."""
    number = _number(node, "a number, or a fraction such as 1/2")
    if "/" not in str(node.value) and number.denominator > 1000:
        raise node.error(
            f"is {quoted(node.value)}, which looks rounded. Write it as a fraction, such as 1/3."
        )
    return int(number) if number.denominator == 1 else str(number)


def _number(node: Node, wanted: str) -> Fraction:
    text = re.sub("^[−–]", "-", str(node.value).strip())
    if _FRACTION.fullmatch(text):
        return Fraction(text)
    if _SCIENTIFIC.fullmatch(text):
        return Fraction(text.replace(",", "."))
    if found := _DECIMAL.fullmatch(text):
        whole, decimals = found[1], found[2] or ""
        if isinstance(node.value, str) and len(decimals) == 3 and 0 < abs(int(whole)) < 1000:
            raise node.error(
                f"is {quoted(text)}, which could be {whole}{decimals} or about {whole}. "
                "Write it with no thousands separator, and no more than two decimals."
            )
        return Fraction(f"{whole}.{decimals or 0}")
    if re.fullmatch(r"[+-]?\d{16,}", text):
        raise node.error(TOO_LARGE)
    is_date = re.fullmatch(_DATE, text, re.IGNORECASE)
    advice = " A spreadsheet made a date of it: type an apostrophe first, as in '1/2." if is_date else ""
    raise node.error(f"must be {wanted}, not {quoted(node.value)}.{advice}")
