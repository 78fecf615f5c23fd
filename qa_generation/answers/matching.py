"""From an answer to right or wrong."""

import math
import re

from qa_generation.answers.forms import Choice, Key, Number, Parsed, Range, Text, Truth, Undetermined
from qa_generation.answers.names import same_words
from qa_generation.answers.numbers import SCALES, YEAR, quantity
from qa_generation.answers.passages import only_undetermined
from qa_generation.answers.truths import truth_of

# The share of a key by which a number may be off when no tolerance is given.
_DEFAULT_TOLERANCE = 0.05
_ASKS_FOR_A_YEAR = re.compile(r"\b(?:which|what) years?\b", re.IGNORECASE)
_IN_PERCENT = re.compile(r"%|per ?cent", re.IGNORECASE)


def matches(parsed: Parsed | None, key: Key) -> bool:
    """A text matches only if it is the key's words. Whether other words mean the same is for a judge."""
    match parsed:
        case Choice(index):
            chosen = key.options[index]
            return chosen == key.answer or (only_undetermined(chosen) and only_undetermined(key.answer))
        case Truth(value):
            return truth_of(key.answer) == value
        case Undetermined():
            return only_undetermined(key.answer)
        case Text(text):
            return same_words(text, key)
        case Number() | Range():
            return _same_quantity(parsed, key)
    return False


def in_unit_of_key(given: Number, wanted: Number, key: Key) -> float:
    """`7B` is 7 if the question asks for `Parameters (B)`, and `43%` is 0.43 if it asks for a fraction."""
    values = [given.value]
    units = "|".join(rf"\({name}\)|\[{name}\]|in {name}s" for name, by in SCALES.items() if by == given.scale)
    if units and re.search(units, key.question, re.IGNORECASE):
        values.append(given.value / given.scale)
    fraction = abs(wanted.value) <= 1 and not wanted.percent
    if given.percent and fraction and key.question and not _IN_PERCENT.search(key.question):
        values.append(given.value / 100)
    return min(values, key=lambda value: abs(value - wanted.value))


def _same_quantity(given: Number | Range, key: Key) -> bool:
    wanted = quantity(key.answer)
    if isinstance(given, Range) and isinstance(wanted, Range):
        return _near(given.low, wanted.low, key) and _near(given.high, wanted.high, key)
    if isinstance(given, Number) and isinstance(wanted, Range):
        return key.binned and wanted.low <= given.value < wanted.high
    if isinstance(given, Number) and isinstance(wanted, Number):
        return _near(in_unit_of_key(given, wanted, key), wanted.value, key)
    return False


def _near(value: float, wanted: float, key: Key) -> bool:
    tolerance = abs(wanted) * _DEFAULT_TOLERANCE if key.tolerance is None else key.tolerance
    years = YEAR.findall(key.answer)
    a_year = years and YEAR.fullmatch(f"{wanted:g}")
    if a_year and (key.tolerance is None or _ASKS_FOR_A_YEAR.search(key.question)):
        tolerance = 0
    return abs(value - wanted) <= tolerance or math.isclose(abs(value - wanted), tolerance)
