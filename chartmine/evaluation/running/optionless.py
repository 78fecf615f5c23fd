"""A choice question as an open one, where it makes sense without its options."""

import re

from storage.records.questions import UNDETERMINED
from storage.versions import QuestionRow

_QUOTED = re.compile(r"“[^”]*”")
_POINTS_AT_OPTIONS = re.compile(
    r"\b((of|among) (these|those|the above)|the following|options?|choices?|statements?|best describes?|except)\b",
    re.IGNORECASE,
)
# "Which curve" asks for a label, even one that is a number. "At which the curve" does not.
_ASKS_FOR_LABEL = re.compile(r"\bwhich\b(?! (the|its?|“))", re.IGNORECASE)
_ASKS_FOR_EXACT = re.compile(r"\b(how many|what year)\b", re.IGNORECASE)
# An order, a route, or a mark or panel told by its looks: nobody would write these in the key's words.
_DESCRIPTION = re.compile(r"; | → |^(the|all|none|both|neither)\b", re.IGNORECASE)
_NUMBER = re.compile(r"[-−]?\d[\d,]*(\.\d+)?(e[-+]?\d+)?%?")
# Words of a name. A longer key is a sentence, of which many wordings are right.
_LONGEST_NAME = 6


def _values(options: list[str]) -> list[float] | None:
    if not all(_NUMBER.fullmatch(option) for option in options):
        return None
    return [float(option.replace("−", "-").replace(",", "").removesuffix("%")) for option in options]


def _tolerance(row: QuestionRow, options: list[str], values: list[float]) -> float:
    """Half the way from the key to the nearest other option."""
    if row.tolerance is not None or row.answer not in options:
        return row.tolerance or 0
    key = values[options.index(row.answer)]
    half = min((abs(value - key) for value in values if value != key), default=0) / 2
    return float(f"{half:.6g}")


def open_tolerance(row: QuestionRow) -> float | None:
    """None: the question needs its options. That is told from them all, so it says nothing of the key."""
    if row.origin == "computed" and row.tolerance is not None:
        # A computed choice states a tolerance only if it was worded to be asked both ways.
        return row.tolerance
    options = [option for option in row.options if option != UNDETERMINED]
    words = _QUOTED.sub("“”", row.question)
    if _POINTS_AT_OPTIONS.search(words):
        return None
    label, tolerance = bool(_ASKS_FOR_LABEL.search(words)), 0.0
    if (values := _values(options)) and not label:
        tolerance = 0 if _ASKS_FOR_EXACT.search(words) else _tolerance(row, options, values)
    elif not all(option in row.question for option in options) and (
        (row.task == "find_trend" and not label)
        or any(_DESCRIPTION.search(option) or len(option.split()) > _LONGEST_NAME for option in options)
    ):
        return None
    return tolerance
