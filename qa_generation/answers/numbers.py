"""Numbers and ranges as people and models write them."""

import math
import re
from collections.abc import Iterator

from msgspec import Struct

from qa_generation.answers.forms import Mentions, Number, Range
from qa_generation.answers.passages import denied, tidy

SCALES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_COUNTS = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
).split()
# `one` is mostly a pronoun, so it counts only when it stands alone.
_COUNT = re.compile(rf"(?<![\w-])(?!one\b)(?:{'|'.join(_COUNTS)})(?![\w-])", re.IGNORECASE)
_AMOUNT = re.compile(
    r"(?P<sign>[-+]|minus |negative )?"
    r"(?:10\^\(?(?P<power>[-+]?\d{1,3})\)?"
    r"|(?P<digits>(?:\d{1,3}(?:,\d{3}(?!\d))++|\d++)(?:\.\d++)?|\.\d++)"
    r"(?:(?:[eE]| ?[x×·] ?10\^)\(?(?P<exponent>[-+]?\d{1,3})(?!\d)\)?)?)"
    rf"(?: ?(?P<scale>{'|'.join(SCALES)})\b)?"
    r"(?: ?%)?(?: ?(?:±|\+/-) ?[\d.]++)?"
)
# Digits within a name, as in `F1`, `ResNet-50` or `m^2`, are no number.
_NAME_OR_AMOUNT = re.compile(rf"{_AMOUNT.pattern}|(?P<name>[^\W\d]++(?:[-^@]?\d[\w.]*+)*+)")
_UNIT = r"(?: ?(?:[^\W\d]{1,12}|[%°×])(?:/[^\W\d]{1,12})?)?"
_TO = re.compile(rf"{_UNIT} ?(?:-|~|\.\.|\bto\b) ?")
_AND = re.compile(rf"{_UNIT} and ")
_HEDGE = re.compile(r"(?:about|around|approximately|approx\.|roughly|nearly|between|from|[~≈\[(\"]) ?", re.I)
_TAIL = re.compile(rf"{_UNIT}[\])\"]?[.!]?")


class _Found(Struct, frozen=True):
    start: int
    end: int
    value: Number | Range | None


def _number(match: re.Match[str]) -> Number | None:
    scale = SCALES.get(match["scale"], 1)
    digits = (match["digits"] or "1").replace(",", "")
    # The scale goes into the exponent, so that `1.1k` is exactly 1100.
    value = float(f"{digits}e{int(match['power'] or match['exponent'] or 0) + round(math.log10(scale))}")
    return Number(value if match["sign"] in (None, "+") else -value, scale) if math.isfinite(value) else None


def _range(text: str, first: _Found, second: _Found) -> Range | None:
    low, high = first.value, second.value
    if not (isinstance(low, Number) and isinstance(high, Number)):
        return None
    gap, before = text[first.end : second.start], text[max(first.start - 8, 0) : first.start].lower()
    end = high.value
    if text[second.start] == "-" and (
        not gap or (gap[-1] != " " and " to" not in gap and _TAIL.fullmatch(gap))
    ):
        end = -end  # In `60-140` the dash was taken for a sign.
    elif not (
        _TO.fullmatch(gap)
        or (before == "between " and _AND.fullmatch(gap))
        or (before.endswith("[") and gap.strip() == ",")
    ):
        return None
    # In `1-2k` the suffix serves both ends; in `500-2k` it does not.
    shared = low.scale == 1 and low.value * high.scale <= end
    return Range(*sorted((low.value * high.scale if shared else low.value, end)))


def _quantities(text: str) -> Iterator[_Found]:
    last = None
    for match in _NAME_OR_AMOUNT.finditer(text):
        if match["name"]:
            # In `60kg-140kg`, what looks like a name is a unit and the range's other end.
            dash = text.find("-", match.start(), match.end())
            other = _AMOUNT.match(text, dash) if last and last.end == match.start() and dash > 0 else None
            if other is None:
                continue
            match = other
        found = _Found(match.start(), match.end(), _number(match))
        if last and (joined := _range(text, last, found)):
            last = _Found(last.start, found.end, joined)
            continue
        if last:
            yield last
        last = found
    if last:
        yield last


def quantity(text: str) -> Number | Range | None:
    """The number or range that a text is, with nothing more than a hedge before it and a unit after."""
    text = tidy(text)
    if (word := text.lower().rstrip(".")) in _COUNTS:
        return Number(_COUNTS.index(word))
    for _ in range(2):
        if (hedge := _HEDGE.match(text)) and not text.lower().startswith(("between", "[")):
            text = text[hedge.end() :]
    found = next(_quantities(text), None)
    if (
        found
        and _TAIL.fullmatch(text, found.end)
        and (not found.start or _HEDGE.fullmatch(text, 0, found.start))
    ):
        return found.value
    return None


def quantities(passage: str, question: str) -> Mentions:
    """Those that the passage adds to the question's own."""
    given = {found.value for found in _quantities(tidy(question))}
    found = list(_quantities(passage)) or [
        _Found(*word.span(), Number(_COUNTS.index(word[0].casefold()))) for word in _COUNT.finditer(passage)
    ]
    return {None if denied(passage, one.start) else one.value for one in found if one.value not in given}
