"""Gets a template to state the very fact that a question asks for.

A template draws what it asks about at random. Its draws are steered here towards the wanted words, so a fact that
is found has passed every rule of that template, and no rule is written twice.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random

from qa_generation.computed.facts import BLANK, Fact
from qa_generation.computed.formats import filling

# Attempts at one question. More find few further facts.
_ATTEMPTS = 600
# Attempts without a gain, after which the search starts afresh.
_PATIENCE = 80
# Facts in the wanted words after which more would only repeat them.
_MOST_FOUND = 25
# Attempts that show what sort of thing a template says.
_GLANCES = 25


class _Dice(Random):
    """Gives the listed numbers, and then new ones, which it lists. `choice` and `sample` build on `random`."""

    def __init__(self) -> None:
        super().__init__(0)
        self.throws: list[float] = []
        self.used = 0
        self.source = Random(0)

    def random(self) -> float:
        if self.used == len(self.throws):
            self.throws.append(self.source.random())
        self.used += 1
        return self.throws[self.used - 1]

    def load(self, throws: list[float]) -> None:
        """The same throws, but for one or two."""
        self.throws, self.used = list(throws), 0
        for _ in range(self.source.choice((1, 1, 2)) if throws else 0):
            self.throws[self.source.randrange(len(throws))] = self.source.random()


def _grams(text: str) -> set[object]:
    words = text.lower().split()
    return {*words, *pairwise(words)}


def _says(fact: Fact, wanted: str, *, claim: bool) -> bool:
    if claim:
        return fact.claim.count(BLANK) == 1 and filling(fact.claim, wanted) is not None
    return wanted in (fact.question, fact.question[0].upper() + fact.question[1:])


def _likeness(fact: Fact, goal: set[object], *, claim: bool) -> float:
    grams = _grams(fact.claim if claim else fact.question)
    return len(grams & goal) / len(grams | goal)


def likeness_to(state: Callable[[Random], Fact | None], wanted: str, *, claim: bool) -> float:
    """From 0 to 1: how near a few of a template's facts come to the wanted words."""
    rng, goal = Random(0), _grams(wanted)
    facts = filter(None, (state(rng) for _ in range(_GLANCES)))
    return max((_likeness(fact, goal, claim=claim) for fact in facts), default=0)


def facts_saying(state: Callable[[Random], Fact | None], wanted: str, *, claim: bool) -> Iterator[Fact]:
    """Facts whose question is `wanted`, or whose claim is with something in its blank. They may repeat."""
    dice, goal = _Dice(), _grams(wanted)
    best: list[float] = []
    record, idle, found = 0.0, 0, 0
    for _ in range(_ATTEMPTS):
        if idle > _PATIENCE:
            best, record, idle = [], 0.0, 0
        dice.load(best)
        idle += 1
        if (fact := state(dice)) is None:
            continue
        if _says(fact, wanted, claim=claim):
            yield fact
            likeness, found = 1.0, found + 1
            if found == _MOST_FOUND:
                return
        else:
            likeness = _likeness(fact, goal, claim=claim)
        if likeness > record:
            idle = 0
        if likeness >= record:
            best, record = dice.throws[: dice.used], likeness
