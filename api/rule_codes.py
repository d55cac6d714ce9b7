"""Refusals and rulebooks cite rules by codes, as in "(BH8)". A match's page leaves them out."""

import re

_CODES = r"[A-Z]{2}\d+(?:(?:, | and | to )[A-Z]{2}\d+)*"
_ALONE = re.compile(rf"\s(\*?)\({_CODES}\)\1")
_BEFORE_A_REMARK = re.compile(rf"(?<=\(){_CODES}, ")


def without_rule_codes(text: str) -> str:
    return _BEFORE_A_REMARK.sub("", _ALONE.sub("", text))
