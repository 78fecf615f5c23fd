"""From a free response to the one answer that it gives, and from that to right or wrong."""

import math
import re

from qa_generation.answers import passages
from qa_generation.answers.choices import bare_choice, bare_truth, choices_in, truths_in
from qa_generation.answers.forms import (
    Choice,
    Key,
    Mentions,
    Number,
    Parsed,
    Range,
    Text,
    Truth,
    Undetermined,
)
from qa_generation.answers.numbers import SCALES, quantities, quantity
from qa_generation.answers.words import plain

# The share of a key by which a number may be off when no tolerance is given.
_DEFAULT_TOLERANCE = 0.05
_YEAR = re.compile(r"(?<![\d.,])(?:1[5-9]|20)\d\d(?![\d,]|\.\d)")
_ASKS_FOR_A_YEAR = re.compile(r"\b(?:which|what) years?\b", re.IGNORECASE)
_HEDGES = frozenset(("not", "or", "and", "neither", "nor", "either", "than", "isn't", "but"))


def parse(response: str, key: Key) -> Parsed | None:
    """None unless the response gives exactly one answer. The key tells which form to look for, never which value."""
    text = passages.tidy(response)
    final = passages.marked(text)
    if key.format == "open" and quantity(key.answer) is None:
        return _text(text if final is None else final)
    found = _stated(final, key) if final else set()
    found = found or _unmarked(text, key)
    return found.pop() if len(found) == 1 else None


def _text(answer: str) -> Parsed | None:
    last = passages.last_sentence(answer)
    if passages.says_undetermined(passages.first_sentence(answer)) or passages.only_undetermined(last):
        return Undetermined()
    return Text(answer) if plain(answer) else None


def _stated(final: str, key: Key) -> Mentions:
    sentence = passages.first_sentence(final)
    return _bare(final.partition("\n")[0], key) or _opening(final, key) or _mentioned(sentence, key)


def _opening(text: str, key: Key) -> Mentions:
    """An answer that comes first, with its reasons after it."""
    sentence, clause = passages.first_sentence(text), passages.first_clause(text)
    if whole := _bare(sentence, key):
        return whole
    found, rest = _bare(clause, key), sentence[len(clause) :].lstrip(",;:-( ")
    # `A, B` and `5, or maybe 6` are lists.
    if found and (
        rest.lower().startswith(("or ", "and ", "maybe ")) or _bare(passages.first_clause(rest), key)
    ):
        return found | _mentioned(rest, key) | _bare(rest, key)
    return found


def _unmarked(text: str, key: Key) -> Mentions:
    last = passages.last_sentence(text)
    closing = _bare(text.rpartition("\n")[2], key) or _bare(last, key)
    if not closing and passages.concludes(last):
        closing = _mentioned(last, key)
    # A response that goes through the options one by one has not chosen the last.
    listed = _bare(text.split("\n")[-2], key) if "\n" in text and len(plain(last)) > 1 else set()
    return (_opening(text, key) | closing | (listed if closing else set())) or _mentioned(text, key)


def _undetermined(key: Key) -> Parsed:
    offered = (Choice(i) for i, option in enumerate(key.options) if passages.only_undetermined(option))
    return next(offered, Undetermined())


def _bare(passage: str, key: Key) -> Mentions:
    """The answer of a passage that holds nothing else."""
    if passages.only_undetermined(passage):
        return {_undetermined(key)}
    if key.format == "choice":
        return bare_choice(passage, key.options)
    if key.format == "true_false":
        return bare_truth(passage)
    amount = quantity(passage)
    return {amount} if amount else set()


def _mentioned(passage: str, key: Key) -> Mentions:
    if key.format == "choice":
        found = choices_in(passage, key.options)
    elif key.format == "true_false":
        found = truths_in(passage)
    else:
        found = quantities(passage, key.question)
    return found | {_undetermined(key)} if passages.says_undetermined(passage) else found


def matches(parsed: Parsed | None, key: Key) -> bool:
    """A text matches only if it is the key's words. Whether other words mean the same is for a judge."""
    match parsed:
        case Choice(index):
            return key.options[index] == key.answer
        case Truth(value):
            return plain(key.answer) == plain(str(value))
        case Undetermined():
            return passages.only_undetermined(key.answer)
        case Text(text):
            return _same_text(text, key.answer)
        case Number() | Range():
            return _same_quantity(parsed, key)
    return False


def _same_text(text: str, answer: str) -> bool:
    wanted = plain(answer).removeprefix("the ")
    if plain(text).removeprefix("the ") == wanted:
        return True
    words = plain(passages.first_sentence(text)).removeprefix("the ")
    frame = re.fullmatch(rf"(?:(.*) (?:is|are|was) (?:the )?)?{re.escape(wanted)}(?: because .*)?", words)
    return frame is not None and _HEDGES.isdisjoint((frame[1] or "").split())


def _same_quantity(given: Number | Range, key: Key) -> bool:
    wanted = quantity(key.answer)
    if isinstance(given, Range) and isinstance(wanted, Range):
        return _near(given.low, wanted.low, key) and _near(given.high, wanted.high, key)
    if isinstance(given, Number) and isinstance(wanted, Number):
        # `7B` answers a question about `Parameters (B)` whose key is 7.
        units = "|".join(rf"\({name}\)|in {name}s" for name, scale in SCALES.items() if scale == given.scale)
        in_unit = bool(units) and re.search(units, key.question, re.IGNORECASE) is not None
        return _near(given.value, wanted.value, key) or (
            in_unit and _near(given.value / given.scale, wanted.value, key)
        )
    return False


def _near(value: float, wanted: float, key: Key) -> bool:
    tolerance = abs(wanted) * _DEFAULT_TOLERANCE if key.tolerance is None else key.tolerance
    if f"{wanted:g}" in _YEAR.findall(key.answer) and (
        key.tolerance is None or _ASKS_FOR_A_YEAR.search(key.question)
    ):
        tolerance = 0
    return abs(value - wanted) <= tolerance or math.isclose(abs(value - wanted), tolerance)
