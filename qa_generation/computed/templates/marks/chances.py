"""Draws that keep a common answer from being a good guess."""

from collections import defaultdict
from collections.abc import Iterable
from random import Random
from typing import TypeVar

from qa_generation.computed.facts import Pick
from qa_generation.computed.view import Shown
from storage.records.ids import content_id

T = TypeVar("T")


def draw_count(cases: Iterable[tuple[int, T]], rng: Random) -> tuple[Pick, T] | None:
    """One case with its count. The options are the counts that occur, and each is as likely to be the key."""
    by_count = defaultdict(list)
    for count, case in cases:
        by_count[count].append(case)
    if len(by_count) < 2:
        return None
    counts = sorted(by_count)
    count = rng.choice(counts)
    return Pick(str(count), tuple(map(str, counts)), ordered=True), rng.choice(by_count[count])


def is_drawn(shown: Shown, share: float) -> bool:
    """True for that share of panels, and always for the same ones, so that trying again cannot help.

    It thins out the questions to which a panel has one answer, where most panels have the same.
    """
    return Random(content_id(shown.part)).random() < share
