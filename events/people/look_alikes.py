"""Which characters cannot be seen, and which can be taken for others, by Unicode's list of confusables."""

import re
import unicodedata
from functools import cache

# Unicode's default-ignorable characters, and two symbols that are drawn as blanks.
_INVISIBLE = re.compile(
    r"[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    r"\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_BLANK = re.compile(r"[\u2800\U0001d159]")


def visible(text: str) -> str:
    return " ".join(_BLANK.sub(" ", _INVISIBLE.sub("", text)).split())


def skeleton(text: str) -> str:
    """One spelling for all texts that look alike, in either case. It is for comparing, not for showing."""
    # Twice, since a change of case makes new look-alikes: M is m, which looks like rn.
    for _ in range(2):
        text = "".join(map(_latin_if_alike, unicodedata.normalize("NFKD", text))).casefold()
    # A capital I is both an i and a look-alike of l.
    return text.replace("i", "l")


def _latin_if_alike(char: str) -> str:
    """Both cases of a letter get one spelling, even where only one of them looks Latin."""
    usual = _usual_forms()
    forms = [usual.get(each, each) for each in (char, char.upper(), char.casefold())]
    return next((form for form in forms if form.isascii()), forms[-1])


@cache
def _usual_forms() -> dict[str, str]:
    """The library lists each look-alike with its usual form, and each usual form with all its look-alikes."""
    # Imported here, since loading the list would slow the start of every process.
    from confusable_homoglyphs.confusables import confusables_data

    alike = {
        visible(char): [visible(each["c"]) for each in found] for char, found in confusables_data.items()
    }
    return {
        char: min(char, found[0], key=lambda form: (-len(alike[form]), -len(form), form))
        for char, found in alike.items()
        if len(char) == len(found) == 1
    }
