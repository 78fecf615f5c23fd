"""From the facts that a picture gives to the key of a question whose words and options are fixed."""

import heapq
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from qa_generation.computed.facts import Amount, Fact
from qa_generation.computed.families import Family, Topic
from qa_generation.computed.formats import filling, open_wording, unframed
from qa_generation.computed.templates import FAMILIES
from qa_generation.computed.view import scene_of
from qa_generation.rekeying.search import facts_saying, likeness_to
from storage.records.figures import Graphic
from storage.records.questions import UNDETERMINED, Evidence, Question
from storage.records.reading import Reading

# All in tolerances. These are the worst that rounding leaves in a question which is worded for its own figure.
# The right option is at most this far from the value, and each wrong one at least that far.
_RIGHT_OPTION, _WRONG_OPTION = 0.3, 2.0
# The value is this far inside both ends of a true range, or that far outside a false one.
_INSIDE, _OUTSIDE = 0.75, 1.5
# Two open keys differ when they are this many times their two tolerances apart, so that no answer fits both.
_APART = 1.25
_TEMPLATES_TRIED = 6
_RANGE = re.compile(r"between (\S+) and (\S+)")


class Rekeyed(Struct, frozen=True):
    answer: str
    tolerance: float | None
    evidence: Evidence

    def keeps(self, question: Question) -> bool:
        return (self.answer, self.tolerance) == (question.answer, question.tolerance)

    def changes(self, question: Question) -> bool:
        """Whether no response could be right for both. A key may neither keep nor change."""
        if self.tolerance is None or question.tolerance is None:
            return self.answer != question.answer
        gap = abs(float(self.answer) - float(question.answer))
        return gap >= _APART * (self.tolerance + question.tolerance)


class Rekeyer:
    """Answers computed questions from one picture's readings. The arguments are those of `ask`."""

    def __init__(self, graphics: Sequence[Graphic], readings: Mapping[str, Reading]) -> None:
        self._scene = scene_of(graphics, readings)
        self._topics: dict[int, list[Topic[Any]]] = {}

    def _topics_of(self, family: Family[Any]) -> list[Topic[Any]]:
        if id(family) not in self._topics:
            self._topics[id(family)] = [one for one in family.topics(self._scene) if isinstance(one, Topic)]
        return self._topics[id(family)]

    def key(self, question: Question) -> Rekeyed | None:
        """None unless its template would ask this of the picture, and the key is plain among its options.

        For a question that names no template, those are tried whose words are most like its own.
        """
        claim = question.format == "true_false"
        tries = [
            (partial(template.state, topic.view), wanted)
            for family in FAMILIES
            for template in family.templates
            if question.template in (template.name, None)
            for topic in self._topics_of(family)
            if (wanted := unframed(question.question, question.format, topic.place))
        ]
        if question.template is None:
            tries = heapq.nlargest(_TEMPLATES_TRIED, tries, key=lambda one: likeness_to(*one, claim=claim))
        found = [
            _settle(question, wanted, facts_saying(state, wanted, claim=claim)) for state, wanted in tries
        ]
        keys = [key for key in found if key]
        return keys[0] if len({key.answer for key in keys}) == 1 else None


def _settle(question: Question, wanted: str, facts: Iterable[Fact]) -> Rekeyed | None:
    """One fact may know only some of the right and wrong names, so they are gathered until all on offer are known."""
    right: dict[str, Fact] = {}
    wrong: dict[str, Fact] = {}
    for fact in facts:
        answer, claimed = fact.answer, filling(fact.claim, wanted) or ""
        if question.format == "open":
            wording = open_wording(question.question, answer)
            return Rekeyed(wording.answer, wording.tolerance, fact.as_evidence()) if wording else None
        offered = [option for option in question.options if option != UNDETERMINED] or [claimed]
        if isinstance(answer, Amount):
            key = _nearest(answer, offered) if question.options else _in_range(answer, claimed)
            return Rekeyed(key, None, fact.as_evidence()) if key else None
        right[answer.key] = fact
        wrong |= {name: fact for name in answer.candidates if name != answer.key}
        if not right.keys().isdisjoint(wrong):
            return None
        if all(name in right or name in wrong for name in offered):
            if not question.options:
                return Rekeyed(str(claimed in right), None, (right | wrong)[claimed].as_evidence())
            keys = [name for name in offered if name in right]
            return Rekeyed(keys[0], None, right[keys[0]].as_evidence()) if len(keys) == 1 else None
    return None


def _offset(amount: Amount, text: str) -> float:
    """In tolerances above the value. NaN, which meets no bound, for a text that is no such number."""
    gauge = amount.gauge
    try:
        number = float(text.removesuffix(gauge.unit))
        if gauge.log:
            return math.log10(number / amount.value) / gauge.error
    except ValueError:
        return math.nan
    return (number - amount.value) / gauge.tolerance(amount.value)


def _nearest(amount: Amount, options: Sequence[str]) -> str | None:
    distances = {option: abs(_offset(amount, option)) for option in options}
    near = [option for option, distance in distances.items() if not distance >= _WRONG_OPTION]
    return near[0] if len(near) == 1 and distances[near[0]] <= _RIGHT_OPTION else None


def _in_range(amount: Amount, claimed: str) -> str | None:
    if (ends := _RANGE.fullmatch(claimed)) is None:
        return None
    low, high = (_offset(amount, end) for end in ends.groups())
    if low <= -_INSIDE and high >= _INSIDE:
        return "True"
    return "False" if low >= _OUTSIDE or high <= -_OUTSIDE else None
