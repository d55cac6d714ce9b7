import pytest

from domain.contract.refusal import InvalidRequest
from events.people.typed_text import checked_name, reads_as


@pytest.mark.parametrize(
    "name", ["", " ", "\u200b\u200d", "\u3164", "\u2800 \u2800", "\ufe0f\u00ad", "\u0301", "\U000e0041"]
)
def test_a_name_that_shows_nothing_is_refused(name):
    with pytest.raises(InvalidRequest, match="blank"):
        checked_name(name)


@pytest.mark.parametrize("name", ["李", "👩\u200d🚀", "می\u200cرا", "?"])
def test_a_name_keeps_the_joiners_that_its_script_needs(name):
    assert checked_name(name) == name


@pytest.mark.parametrize(
    "names",
    [
        ("Ada", "ADA", "Ad\u0430", "\u0391da", "A\u200bda", "Ada\u3164", "\uff21da", "\U0001d400da"),
        ("Ian", "ian", "lan", "1an", "\u0406an"),
        ("Tom", "TOM", "Torn", "T0m", "\u0422\u043e\u043c"),
        ("Zoë", "Zoe\u0308", "ZOË", "Zo\u0451"),
        ("Нина", "НИНА", "нина"),
        ("Ada L", "Ada \u200b L", "Ada\u2800L"),
    ],
)
def test_names_that_read_alike_give_one_value(names):
    assert len({reads_as(name) for name in names}) == 1


def test_names_that_a_reader_can_tell_apart_differ():
    names = ["Ada", "Ava", "Ada 2", "Zoe", "Zoë", "李", "林", "Нина", "Nina", "שרה", "רות"]
    assert len({reads_as(name) for name in names}) == len(names)
