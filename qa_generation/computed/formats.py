"""From a fact to a multiple-choice, true/false or open question that does not give its key away."""

import re
from random import Random
from typing import get_args

from msgspec import Struct

from qa_generation.computed.facts import BLANK, Amount, Fact, Pick
from qa_generation.computed.numbers import write_number
from storage.records.questions import UNDETERMINED, Format

Mix = tuple[float, float, float]
"""The proportions of multiple-choice, true/false and open questions."""

FORMATS: tuple[Format, ...] = get_args(Format)
_QUESTIONS = (
    "In {place}, {question}?",
    "According to {place}, {question}?",
    "Judging by {place}, {question}?",
    "Look at {place}. {Question}?",
    "Consider {place}. {Question}?",
)
_CLAIMS = (
    "True or false: in {place}, {claim}.",
    "True or false: according to {place}, {claim}.",
    "Is this true or false? In {place}, {claim}.",
    "Look at {place}. True or false: {claim}.",
)
# The share of questions for which an unanswerable twin is looked for.
_DOUBTFUL = 0.6
# What authors call the method that their figures are drawn to favour.
_FAVOURITE = re.compile(r"\b(ours?|proposed|this (work|paper))\b", re.IGNORECASE)
OPTIONS = 4
# Tolerances between neighbouring numeric options, and between a false claim and the truth: least and most.
_OPTION_STEP = (2.5, 4.0)
_FALSE_STEP = (3.5, 7.0)
# Tolerances from the middle of a claimed range to its ends.
_CLAIM_REACH = 1.25
# On a log axis, a tolerance above this share of the value would accept almost anything smaller.
_WIDEST_LOG_TOLERANCE = 0.8


class Plan(Struct, frozen=True):
    """What is drawn before a fact is looked for, so that the facts on offer cannot tilt it."""

    format: Format
    truth: bool
    rank: float
    """Where the key comes among numeric options in order, from 0 up to 1."""
    doubtful: bool
    """Whether the question may turn out unanswerable. Its last option then says so."""


class Wording(Struct, frozen=True):
    text: str
    answer: str
    options: tuple[str, ...] = ()
    tolerance: float | None = None


def draw_formats(mix: Mix, count: int, rng: Random) -> list[Format]:
    """Asking for more leaves the first ones as they were."""
    return rng.choices(FORMATS, mix, k=count)


def draw_plan(form: Format, rng: Random) -> Plan:
    return Plan(form, rng.random() < 0.5, rng.random(), rng.random() < _DOUBTFUL)


def word(fact: Fact, plan: Plan, place: str, rng: Random) -> Wording | None:
    """None if the fact cannot be asked as planned."""
    if plan.format == "true_false":
        frame, filler = rng.choice(_CLAIMS), _filler(fact.answer, plan, rng)
        if filler is None:
            return None
        return Wording(frame.format(place=place, claim=fact.claim.replace(BLANK, filler)), str(plan.truth))
    question, answer = fact.question, fact.answer
    text = rng.choice(_QUESTIONS).format(
        place=place, question=question, Question=question[0].upper() + question[1:]
    )
    if plan.format == "open":
        return open_wording(text, answer)
    last = (UNDETERMINED,) if plan.doubtful else ()
    count = OPTIONS - len(last)
    pick = (
        _narrow(answer, count, plan, rng) if isinstance(answer, Pick) else _numbers(answer, count, plan, rng)
    )
    if pick is None:
        return None
    return Wording(text, pick.key, (*rng.sample(pick.candidates, len(pick.candidates)), *last))


def unframed(text: str, form: Format, place: str) -> str | None:
    """The question or filled claim that `word` made a text from, up to the case of its first letter.

    None if the text is not about that place.
    """
    for frame in _CLAIMS if form == "true_false" else _QUESTIONS:
        if inner := filling(frame.format(place=place, claim=BLANK, question=BLANK, Question=BLANK), text):
            return inner
    return None


def filling(pattern: str, text: str) -> str | None:
    """What stands in the text where the pattern has its one `BLANK`."""
    before, _, after = pattern.partition(BLANK)
    inner = text.removeprefix(before).removesuffix(after)
    return inner if before + inner + after == text else None


def _narrow(pick: Pick, count: int, plan: Plan, rng: Random) -> Pick | None:
    if len(pick.candidates) < count:
        return None
    index = pick.candidates.index(pick.key)
    before, after = pick.candidates[:index], pick.candidates[index + 1 :]
    rank = int(plan.rank * count)
    if not pick.ordered:
        options = (pick.key, *rng.sample(before + after, count - 1))
        favourites = [option for option in options if _FAVOURITE.search(option)]
        # The authors' own method is the key no more often than any other option is.
        fair = not favourites or (pick.key in favourites) == (rank < len(favourites))
        return Pick(pick.key, options) if fair else None
    if rank > len(before) or count - 1 - rank > len(after):
        return None
    return Pick(pick.key, (*rng.sample(before, rank), pick.key, *rng.sample(after, count - 1 - rank)))


def _rungs(amount: Amount, count: int, rank: int, errors: float) -> list[float] | None:
    """The key at `rank` among evenly spaced values, if all of them are values that the axis shows."""
    gauge, rungs = amount.gauge, range(-rank, count - rank)
    # A lopsided amount would mostly fit at one rank, so it must have room to take any.
    needed = range(1 - count, count) if amount.lopsided else rungs
    values = gauge.ladder(amount.value, errors, needed)
    if all(gauge.low <= value <= gauge.high for rung, value in zip(needed, values, strict=True) if rung):
        return gauge.ladder(amount.value, errors, rungs)
    return None


def _numbers(amount: Amount, count: int, plan: Plan, rng: Random) -> Pick | None:
    rank = int(plan.rank * count)
    values = _rungs(amount, count, rank, rng.uniform(*_OPTION_STEP))
    options = amount.gauge.write_alike(values or ())
    return Pick(options[rank], options) if len(set(options)) == count else None


def _filler(answer: Pick | Amount, plan: Plan, rng: Random) -> str | None:
    """What a claim says the answer is. A true claim is made only where a false one could have been."""
    if isinstance(answer, Pick):
        wrong = [candidate for candidate in answer.candidates if candidate != answer.key]
        return answer.key if plan.truth else rng.choice(wrong)
    rank = int(plan.rank * 2)
    values = _rungs(answer, 2, rank, rng.uniform(*_FALSE_STEP))
    if values is None:
        return None
    gauge = answer.gauge
    ranges = [gauge.ladder(value, _CLAIM_REACH, range(-1, 2)) for value in values]
    if any(low < 0 <= gauge.low for low, _, _ in ranges):
        # A range that starts below zero on an axis that does not looks made up.
        return None
    low, _, high = ranges[rank if plan.truth else 1 - rank]
    return f"between {gauge.write(low)} and {gauge.write(high)}"


def open_wording(text: str, answer: Pick | Amount) -> Wording | None:
    if isinstance(answer, Pick):
        return Wording(text, answer.key) if answer.open_ended else None
    gauge, tolerance = answer.gauge, answer.gauge.tolerance(answer.value)
    if gauge.log and tolerance > _WIDEST_LOG_TOLERANCE * answer.value:
        return None
    return Wording(text, write_number(gauge.rounded(answer.value)), tolerance=tolerance)
