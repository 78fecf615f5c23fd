"""Which of the questions on offer are kept."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import TypeVar

from qa_generation.computed.formats import FORMATS, Mix
from storage.records.questions import Question

T = TypeVar("T")

# Questions by which a format may fall short before the others are cut back. A paper with few still keeps some.
_SHORTFALL = 3


def in_turns(streams: Iterable[Iterable[T]]) -> Iterator[T]:
    """The first of each, then the second of each, and so on."""
    return (item for turn in zip_longest(*streams) for item in turn if item is not None)


def for_paper(by_figure: Sequence[Sequence[Question]], mix: Mix, limit: int) -> list[Question]:
    """At most `limit`, in about the proportions of `mix`. Figures take turns, so the last are not the ones to lose."""
    offered = list(in_turns(by_figure))
    counts = Counter(question.format for question in offered)
    shares = {form: weight / sum(mix) for form, weight in zip(FORMATS, mix, strict=True)}
    total = min(limit, *((counts[form] + _SHORTFALL) / share for form, share in shares.items() if share))
    room = {form: math.ceil(share * total) for form, share in shares.items()}

    def fits(question: Question) -> bool:
        room[question.format] -= 1
        return room[question.format] >= 0

    return list(islice(filter(fits, offered), limit))
