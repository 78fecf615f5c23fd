"""Numbers and ranges as people and models write them."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from qa_generation.answers.forms import Key, Mentions, Number, Range
from qa_generation.answers.markup import tidy
from qa_generation.answers.numerals import in_digits
from qa_generation.answers.passages import stance

SCALES = {
    **{"k": 1e3, "K": 1e3, "M": 1e6, "mn": 1e6, "B": 1e9, "bn": 1e9},
    **{"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12},
}
YEAR = re.compile(r"(?<![\d.,])(?:1[5-9]|20)\d\d(?!\d|[.,]\d)")
_AMOUNT = re.compile(
    r"(?P<sign>[-+]|(?i:minus|negative) )?[€£¥]?"
    r"(?:(?P<base>10|2)\^\(?(?P<power>[-+]?\d{1,3})(?![\d]|\.\d)\)?"
    r"|(?P<over>\d{1,9})/(?P<under>\d{1,9})(?![\d/]|\.\d)"
    # A comma is a decimal one only where it can be nothing else.
    r"|(?P<comma>0,\d++|\d{1,3},\d{1,2}(?= ?%))"
    r"|(?P<digits>(?:\d{1,3}(?:,\d{3}(?!\d))++|\d++)(?:\.\d++)?|\.\d++)"
    r"(?:(?:[eE]| ?[x×·] ?10\^)\(?(?P<exponent>[-+]?\d{1,3})(?!\d)\)?)?)"
    r"(?: ?(?P<scale>[kKMB]|mn|bn|(?ai:thousand|million|billion|trillion))s?\b(?<![kKMB]s))?"
    r"(?P<percent> ?%| per ?cent\b)?(?: ?(?:±|\+/-) ?[\d.]++%?)?"
)
# Digits within a name, as in `F1`, `ResNet-50` or `m^-2`, are no number. Nor is an ordinal, in prose.
_NAME_OR_AMOUNT = re.compile(
    rf"(?:FY(?=\d))?{_AMOUNT.pattern}|(?P<name>[^\W\d]++(?:(?:\^-?|[-@])?\d(?:\w|\.\w)*+)*+)"
)
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b")
_WORD_UNIT = r"(?!(?:to|or|and)\b)[^\W\d]{1,12}(?:\^-?\d)?"
_UNIT = rf"(?: ?(?:°? ?{_WORD_UNIT}|[%°×€£])(?:/{_WORD_UNIT})?)?"
_ABOUT = r"(?:about|around|approximately|approx\.|roughly|nearly|circa|ca\.|[~≈])"
_TO = re.compile(rf"{_UNIT} ?(?:-|~|\.\.|\b(?:up )?to\b|\bthrough\b) ?(?:{_ABOUT} ?)?")
_AND = re.compile(rf"{_UNIT} and (?:{_ABOUT} ?)?")
_BETWEEN = re.compile(rf"\bbetween (?:{_ABOUT} ?)?$", re.IGNORECASE)
_MINIMUM = re.compile(r"\bmin(?:imum)?(?: of| is|:| ?=)? ?$", re.IGNORECASE)
_MAXIMUM = re.compile(rf"{_UNIT}(?:[,;]|,? and| to)? (?:an? |the )?max(?:imum)?(?: of| is|:| ?=)? ?", re.I)
_HEDGES = re.compile(rf"(?:(?:{_ABOUT}|between|from|[\[(\"]) ?){{0,3}}", re.IGNORECASE)
_TAIL = re.compile(rf"(?:-fold|{_UNIT})[\])\"]?[.!]?")
_SPACED_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?: \d{3})++(?!\d)")
_BOUND = re.compile(
    r"(?:[<>≤≥]=?|\b(?:at least|at most|up to|above|below|over|under|exceeds?))(?<!just over)(?<!just under)"
    r"(?<!just above)(?<!just below) ?$",
    re.IGNORECASE,
)
_REFERENCE = re.compile(r"\b(?:figure|fig\.|table|panel|subplot|section) $", re.IGNORECASE)
_LOCATOR = re.compile(
    rf"\b(?:(?:at|in|for|on|after|when) (?!{_ABOUT})(?P<noun>[^\W\d]{{1,20}})(?: ?=)? ?|(?:in|for|during) )$",
    re.I,
)
_COPULA = re.compile(rf"(?:\b(?:is|was|are|were|be|equals)|:) (?:{_ABOUT} ?)?$", re.IGNORECASE)
_ARITHMETIC = re.compile(r"[\d)%] ?[-+×x/÷] ?[(-]?\d")
# Characters before a number in which the words that govern it are looked for.
_REACH = 32


class _Found(Struct, frozen=True):
    start: int
    end: int
    value: Number | Range | None


def _before(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    return pattern.search(text, max(start - _REACH, 0), start)


def _number(match: re.Match[str]) -> Number | None:
    suffix = match["scale"] or ""
    scale = SCALES.get(suffix) or SCALES.get(suffix.lower(), 1)
    # The scale goes into the exponent, so that `1.1k` is exactly 1100.
    digits, exponent = "1", round(math.log10(scale)) + int(match["exponent"] or 0)
    factor = 1.0
    if match["base"] == "10":
        exponent += int(match["power"])
    elif match["base"]:
        factor = 2.0 ** int(match["power"])
    elif match["over"]:
        factor = int(match["over"]) / (int(match["under"]) or math.nan)
    else:
        digits = match["comma"].replace(",", ".") if match["comma"] else match["digits"].replace(",", "")
    value = float(f"{digits}e{exponent}") * factor * (1 if match["sign"] in (None, "+") else -1)
    return Number(value + 0, scale, bool(match["percent"])) if math.isfinite(value) else None


def _range(text: str, first: _Found, second: _Found) -> Range | None:
    low, high = first.value, second.value
    if not (isinstance(low, Number) and isinstance(high, Number)):
        return None
    gap, end = text[first.end : second.start], high.value
    brackets = text[first.start - 1 : first.start] + text[second.end : second.end + 1]
    if text[second.start] == "-" and not gap.endswith((" ", "-")) and _TAIL.fullmatch(gap):
        end = -end  # In `60-140` the dash was taken for a sign.
        short_year = second.end - second.start == len("-19") and YEAR.fullmatch(text, first.start, first.end)
        if short_year and end > low.value % 100:
            end += low.value // 100 * 100
    elif not (
        _TO.fullmatch(gap)
        or (_AND.fullmatch(gap) and _before(_BETWEEN, text, first.start))
        or (_MAXIMUM.fullmatch(gap) and _before(_MINIMUM, text, first.start))
        # Within prose, `(10, 44)` is a point.
        or (gap.strip() == "," and (brackets.startswith("[") or (brackets == "()" and first.start == 1)))
    ):
        return None
    # In `1-2k` the suffix serves both ends; in `500-2k` it does not.
    shared = low.scale == 1 and -math.inf < low.value * high.scale <= end
    return Range(*sorted((low.value * high.scale if shared else low.value, end)))


def _quantities(text: str) -> Iterator[_Found]:
    last: _Found | None = None
    for match in _NAME_OR_AMOUNT.finditer(text):
        if match["name"]:
            # In `60kg-140kg`, what looks like a name is a unit and the range's other end.
            dash = text.find("-", match.start(), match.end())
            unit = match.start() - (last.end if last else -2) <= 1 and dash > 0 and text[dash - 1].islower()
            other = _AMOUNT.match(text, dash) if unit else None
            if other is None:
                continue
            match = other
        if last and match.start() < last.end:
            continue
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
    text = in_digits(tidy(text))
    if spaced := _SPACED_THOUSANDS.match(text):
        text = spaced[0].replace(" ", "") + text[spaced.end() :]
    found = next(_quantities(text), None)
    if found and _TAIL.fullmatch(text, found.end) and _HEDGES.fullmatch(text, 0, found.start):
        return found.value
    return None


def result(passage: str) -> Number | Range | None:
    """What a sum such as `50 - 6 = 44` comes to."""
    at = max(passage.rfind("="), passage.rfind("≈"))
    return quantity(passage[at + 1 :]) if at > 0 and _ARITHMETIC.search(passage, 0, at) else None


@lru_cache(maxsize=64)
def _given(question: str) -> frozenset[float | Range | None]:
    return frozenset(_size(found.value) for found in _quantities(tidy(question)))


def _size(value: Number | Range | None) -> float | Range | None:
    return value.value if isinstance(value, Number) else value


def _an_alternative(text: str, found: _Found) -> bool:
    return text.startswith(" or ", found.end) or text.endswith(" or ", 0, found.start)


def _locates(text: str, found: _Found, key: Key) -> bool:
    """Whether it says where to look, as in `at epoch 10` or `in 2015`, and that is not what was asked."""
    words = _before(_LOCATOR, text, found.start)
    if not words or (YEAR.fullmatch(key.answer) and YEAR.fullmatch(text, found.start, found.end)):
        return False
    asked = words["noun"] and re.search(rf"\b(?:which|what) {re.escape(words['noun'])}", key.question, re.I)
    return not asked


def quantities(passage: str, key: Key) -> Mentions:
    """Those that the passage puts forward: not the question's own, nor those that say where to look."""
    text = in_digits(passage)
    found = [
        one
        for one in _quantities(text)
        if not _ORDINAL.match(text, one.end)
        and not _before(_REFERENCE, text, one.start)
        and (_size(one.value) not in _given(key.question) or _an_alternative(text, one))
    ]
    if any(_before(_COPULA, text, one.start) for one in found):
        found = [one for one in found if not _locates(text, one, key)]
    said: dict[float | Range | None, Number | Range | None] = {}
    for one in found:
        held = stance(text, one.start, one.end)
        if held == "denied" or _before(_BOUND, text, one.start):
            said[None] = None
        elif held == "affirmed":
            said.setdefault(_size(one.value), one.value)
    return set(said.values())
