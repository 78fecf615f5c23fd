"""An amount that is stated in another unit than the key's."""

import re

from msgspec import structs

from qa_generation.answers.forms import Key, Number, Parsed, Range

# Each unit's size in the smallest of its kind. Bytes are left out, since a kilobyte has two sizes.
_KINDS = (
    {
        "ns|nanoseconds?": 1,
        "μs|microseconds?": 10**3,
        "ms|milliseconds?": 10**6,
        "s|secs?|seconds?": 10**9,
        "mins?|minutes?": 60 * 10**9,
        "h|hrs?|hours?": 3600 * 10**9,
    },
    {"mg": 1, "g|grams?": 10**3, "kg|kilograms?": 10**6},
    {"nm": 1, "μm": 10**3, "mm": 10**6, "cm": 10**7, "met(?:re|er)s?": 10**9, "km": 10**12},
    {"Hz": 1, "kHz": 10**3, "MHz": 10**6, "GHz": 10**9},
)
_ANY = "|".join(names for kind in _KINDS for names in kind)
_STATED = re.compile(rf"(?<![\d.,])(\d[\d,]{{0,20}}+(?:\.\d{{1,20}}+)?) ?({_ANY})(?![\w/^])")


def _size(unit: str) -> tuple[int, int]:
    return next(
        (index, size)
        for index, kind in enumerate(_KINDS)
        for names, size in kind.items()
        if re.fullmatch(names, unit)
    )


def unit_ratio(stated: str, wanted: str) -> float | None:
    """How many of `wanted` make one `stated`. None unless both are known units of one kind."""
    if not (re.fullmatch(_ANY, stated) and re.fullmatch(_ANY, wanted)):
        return None
    (its_kind, its_size), (kind, size) = _size(stated), _size(wanted)
    return its_size / size if its_kind == kind else None


def in_stated_unit(found: Parsed | None, text: str, key: Key) -> Parsed | None:
    """`0.5 s` is 500 if the key is in `ms`. None if its unit is of another kind than the key's, or in doubt."""
    wanted = {_size(unit) for _, unit in _STATED.findall(key.answer)}
    if not isinstance(found, Number | Range) or len(wanted) != 1:
        return found
    (kind, size), ends = (
        wanted.pop(),
        (found.value,) if isinstance(found, Number) else (found.low, found.high),
    )
    given = {
        _size(unit)
        for digits, unit in set(_STATED.findall(text))
        if float(digits.replace(",", "")) in map(abs, ends)
    }
    if given <= {(kind, size)}:
        return found
    (its_kind, its_size), *others = given
    if others or its_kind != kind:
        return None
    values = [float(f"{end * its_size / size:.15g}") for end in ends]
    return structs.replace(found, value=values[0]) if isinstance(found, Number) else Range(*values)
