from random import Random

import pytest
import rfc8785

from events.log.chain import canonical_json

CHARACTERS = [*map(chr, range(0x80)), *"é€\u2028\ud7ff\ue000\ufb33\uffff😂\U0010ffff"]
NUMBERS = [0, -1, 7, 2**53 - 1, 1 - 2**53, 10**15, 1.0, -0.0, 1e21, 1.5e-7, 0.1]


def anything(rng, depth=0):
    text = "".join(rng.choices(CHARACTERS if rng.random() < 0.5 else CHARACTERS[-9:], k=rng.randrange(3)))
    match rng.randrange(5 if depth < 3 else 3) if depth else 4:
        case 0:
            return rng.choice([None, True, False, *NUMBERS])
        case 1 | 2:
            return text
        case 3:
            return [anything(rng, depth + 1) for _ in range(rng.randrange(3))]
    return {str(anything(rng, 3)): anything(rng, depth + 1) for _ in range(rng.randrange(4))}


def test_it_agrees_with_the_rfcs_own_way_on_any_data():
    rng = Random(8785)
    for data in (anything(rng) for _ in range(5000)):
        assert canonical_json(data) == rfc8785.dumps(data)


@pytest.mark.parametrize("number", [2**53, -(2**53), 10**18])
def test_a_number_that_other_languages_would_round_is_refused(number):
    with pytest.raises(rfc8785.IntegerDomainError):
        canonical_json({"numbers": [1, number]})
