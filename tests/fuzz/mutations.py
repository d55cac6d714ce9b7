"""Ways to spoil a file's bytes, and the data in it."""

from copy import deepcopy

SCRAPS = [
    *(bytes([each]) for each in b"\0\n\r\t\"',;.[]{}=#\\-0\xff\xe9"),
    *(
        b'"""',
        b"[[",
        b"]]",
        b"\xef\xbb\xbf",
        b"\xff\xfe",
        b"\\ud800",
        b"\\u0000",
        b"1e999999999",
        b"nan",
        b"1/0",
    ),
    *(b"9" * 5000, b"[" * 3000, b'{"a":' * 400, b"a." * 3000, b'"' * 9999, b" " * 9999, b",'" * 9999),
    *("²٣İß\u2028😀".encode(), b"null", b"true"),
]
NUMBERS = [
    0,
    1,
    -1,
    2,
    3,
    5,
    7,
    13,
    20,
    48,
    99,
    1000,
    10**6,
    -(10**6),
    10**9,
    2**32,
    10**14,
    9 * 10**14,
    2**53,
    2**70,
]
ODDITIES = [
    *(
        "",
        " ",
        "x",
        "0",
        "1/0",
        "-1/2",
        "1/999999",
        "1e999999999",
        "{seat:9}",
        "{0}%s",
        "a" * 5000,
        "\0",
        "é",
    ),
    *(True, False, None, 0.5, 1e308, [], {}, [[]], [None], {"": 0}, {"-1": "x"}, {"9": "x"}),
]


def spoil_bytes(saved, rng):
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        start = rng.randrange(len(saved) + 1)
        end = start + rng.choice([0, 1, 1, 4, 40, 400, len(saved)])
        elsewhere = rng.randrange(len(saved) + 1)
        middle = rng.choice(
            [b"", rng.choice(SCRAPS), rng.choice(SCRAPS), rng.randbytes(2), saved[elsewhere:][:60]]
        )
        saved = saved[:start] + middle + saved[end:]
    return saved


def slots(data):
    """Each list or dict, with each of its keys."""
    for key in range(len(data)) if isinstance(data, list) else data if isinstance(data, dict) else ():
        yield data, key
        yield from slots(data[key])


def spoil_data(data, rng, oddities=ODDITIES):
    """In place. Most changes keep a value's type, so as to get past the first checks."""
    everywhere = list(slots(data))
    if not everywhere:
        return
    # By name first, or the longest deck would take nearly every change.
    name = rng.choice(sorted({key if isinstance(key, str) else "" for _, key in everywhere}))
    alike = [(holder, key) for holder, key in everywhere if (key if isinstance(key, str) else "") == name]
    holder, key = rng.choice(alike)
    old, way = holder[key], rng.random()
    if way < 0.1:
        del holder[key]
    elif way < 0.25 and oddities:
        holder[key] = deepcopy(rng.choice(oddities))
    elif type(old) is int:
        new = rng.choice([*NUMBERS, old + 1, old - 1])
        for each, place in alike if name and way > 0.7 else [(holder, key)]:
            each[place] = new
    elif isinstance(old, list):
        holder[key] = deepcopy(rng.choice([[], old[:1], old[: len(old) // 2], old * 2, old * 30, old[::-1]]))
    else:
        others = [each[place] for each, place in alike if type(each[place]) is type(old)]
        new = rng.choice([each for each in others if each != old] or oddities)
        for each, place in alike if name and way > 0.8 else [(holder, key)]:
            each[place] = deepcopy(new)
