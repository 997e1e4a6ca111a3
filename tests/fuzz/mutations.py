"""Good input, spoiled a little. Wholly random input would never get past a parser's first line."""

import json
from copy import deepcopy
from io import BytesIO
from zipfile import ZipFile

NUMBERS = [
    0,
    1,
    -1,
    2,
    3,
    7,
    20,
    99,
    100,
    101,
    1000,
    -1000,
    10**6,
    2**31,
    2**63,
    -(2**63) - 1,
    10**30,
    10**400,
]
FRACTIONS = [0.5, -0.0, 1e-320, 1e-9, 1e308, float("nan"), float("inf"), float("-inf")]
TEXTS = [
    *(
        "",
        " ",
        "\0",
        "a\0b",
        "\ud800",
        "x\udfffy",
        "\n",
        "a\r\nb",
        "\u202e",
        "\u0301",
        "🐉",
        "ß" * 80,
        "\ufb2c" * 80,
    ),
    *(
        "x" * 41,
        "x" * 81,
        "x" * 301,
        "9" * 5000,
        "<b>'\"&",
        "{0}{x}%s",
        "../..",
        "=1+1",
        ",",
        ":",
        "a:b",
        "a|b",
        "?&=",
    ),
    *(
        "²",
        "٣",
        "½",
        "−1",
        "+1",
        "-",
        "1.5",
        "1e999",
        "nan",
        "1/0",
        "0/0",
        "true",
        "null",
        "[]",
        "{}",
        "http://[",
    ),
    *(
        "d1",
        "0d6",
        "d0",
        "1000d1000",
        "-1d6",
        "1d6-1000000",
        "/roll 0d6",
        "/roll",
        "A1",
        "A0",
        "ZZ999",
        "A1 to A1",
    ),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
    *map(str, NUMBERS),
]
SHAPES = [
    None,
    True,
    False,
    [],
    {},
    [[]],
    [None],
    [{}],
    {"": None},
    [0, 0],
    [-1, -1],
    json.loads("[" * 40 + "]" * 40),
]
_DEEP = "a very deep list"


def _places(value):
    """Each container within, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _like(chance, old, others):
    """Of the same type, so that it gets as far as the rules."""
    if isinstance(old, bool):
        return not old
    if isinstance(old, int | float):
        return chance.choice([*NUMBERS, *FRACTIONS[:4], -old, old + 1, old - 1])
    if isinstance(old, str) and chance.random() < 0.6:
        return chance.choice(TEXTS)
    return chance.choice([each for each in others if type(each) is type(old)])


def spoiled_json(chance, document):
    root = [deepcopy(document)]
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        places = list(_places(root))
        holder, key = chance.choice(places)
        how = chance.random()
        if how < 0.55:
            holder[key] = deepcopy(_like(chance, holder[key], [each[at] for each, at in places]))
        elif how < 0.75 or holder is root:
            odd = chance.choice([NUMBERS, FRACTIONS, TEXTS, SHAPES, SHAPES, [_DEEP]])
            holder[key] = deepcopy(chance.choice(odd))
        elif how < 0.9:
            del holder[key]
        elif isinstance(holder, list):
            holder.append(deepcopy(holder[key]))
        else:
            holder[chance.choice(TEXTS)] = holder.pop(key)
    return json.dumps(root[0]).replace(f'"{_DEEP}"', "[" * 5000 + "]" * 5000).encode()


def spoiled_bytes(chance, data):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        # Headers are at either end.
        near = chance.randrange(min(len(data), 120) + 1)
        at = chance.choice([near, len(data) - near, chance.randint(0, len(data))])
        new = chance.choice([b"\0", b"\xff", b"\xff\xff\xff\x7f", b"\0\0\0\0", chance.randbytes(1)])
        data[at : at + chance.choice([0, len(new), len(new), len(new), len(new), len(data)])] = new
    return bytes(data)


def spoiled_pieces(chance, pieces):
    pieces = list(pieces)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(pieces))
        odd = chance.choice(TEXTS)
        pieces[at] = chance.choice([odd, odd, pieces[at] + odd, chance.choice(pieces), "", '"', "("])
    return "".join(pieces).encode(errors="surrogatepass")


def spoiled_zip(chance, data, spoil, wanted):
    """One of the parts whose name is `wanted` is spoiled, in a zip that is itself sound."""
    file = BytesIO()
    with ZipFile(BytesIO(data)) as old, ZipFile(file, "w") as new:
        chosen = chance.choice([name for name in old.namelist() if wanted in name])
        for name in old.namelist():
            new.writestr(name, spoil(old.read(name)) if name == chosen else old.read(name))
    return file.getvalue()
