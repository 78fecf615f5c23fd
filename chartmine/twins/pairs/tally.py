"""From answered pairs to their rates."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import prod
from statistics import fmean
from typing import Any, get_args

from chartmine.evaluation.report.estimates import Observation, Rate, rate
from chartmine.twins.pairs.records import Attempt, Half, Pair, Slice
from storage.records.variants import Effect


def _turns(halves: Sequence[Half]) -> Iterator[list[Attempt]]:
    """The halves' answers of one rotation and repeat. A half that has fewer options goes round again."""
    by_repeat: dict[int, list[list[Attempt]]] = defaultdict(lambda: [[] for _ in halves])
    for at, half in enumerate(halves):
        for attempt in sorted(half.attempts, key=lambda one: one.rotation):
            by_repeat[attempt.repeat][at].append(attempt)
    for given in by_repeat.values():
        for turn in range(max(map(len, given))):
            yield [attempts[turn % len(attempts)] for attempts in given]


def all_right(*halves: Half) -> float:
    """To average each half first would give credit for answers that were never right together."""
    return fmean(all(one.right for one in turn) for turn in _turns(halves))


def _together(groups: Iterable[tuple[str, Sequence[Half]]]) -> Rate:
    """Each group has its paper. Chance is that of guessing at each half by itself."""
    observations, chances = [], []
    for paper_id, halves in groups:
        observations.append(Observation(paper_id, all_right(*halves)))
        chances.append(prod(half.chance for half in halves))
    return rate(observations, fmean(chances) if chances else None)


class Tally:
    def __init__(self, pairs: Sequence[Pair], halves: Mapping[str, Half]) -> None:
        self._pairs, self._halves = pairs, halves
        self._papers = {name: pair.paper_id for pair in pairs for name in (pair.original, pair.twin)}

    def _followed(self, pairs: Iterable[Pair]) -> Rate:
        return _together(
            (one.paper_id, (self._halves[one.original], self._halves[one.twin])) for one in pairs
        )

    def _families(self) -> Rate:
        members: dict[str, dict[str, Half]] = defaultdict(dict)
        for pair in self._pairs:
            members[pair.family_id] |= {name: self._halves[name] for name in (pair.original, pair.twin)}
        return _together((self._papers[next(iter(one))], [*one.values()]) for one in members.values())

    def _requests(self, names: Iterable[str]) -> Rate:
        return _together((self._papers[name], [self._halves[name]]) for name in dict.fromkeys(names))

    def _share(self, holds: Callable[[Attempt], bool]) -> Rate:
        return rate(
            Observation(paper_id, fmean(map(holds, self._halves[name].attempts)))
            for name, paper_id in self._papers.items()
        )

    def _field(self, name: str) -> Rate:
        return self._share(lambda one: one.fields[name] == "right")

    def _unmoved(self) -> Iterator[Observation]:
        for pair in self._pairs:
            turns = _turns((self._halves[pair.original], self._halves[pair.twin]))
            same = [not twin.right and twin.read_as == first.read_as for first, twin in turns if first.right]
            if pair.effect == "changes" and same:
                yield Observation(pair.paper_id, fmean(same))

    def _slices(self) -> Iterator[Slice]:
        pairs = self._pairs
        for effect in get_args(Effect):
            yield Slice("effect", effect, self._followed(one for one in pairs if one.effect == effect))
        for edit in dict.fromkeys(one.edit for one in pairs):
            yield Slice("edit", edit, self._followed(one for one in pairs if one.edit == edit))
        for kind in sorted({kind for one in pairs for kind in one.chart_types}):
            yield Slice("chart_type", kind, self._followed(one for one in pairs if kind in one.chart_types))

    def measures(self) -> dict[str, Any]:
        """The fields of a `Result` that follow from its pairs."""
        halves = {name: self._halves[name] for name in self._papers}
        attempts = [attempt for half in halves.values() for attempt in half.attempts]
        return {
            "followed": self._followed(self._pairs),
            "families": self._families(),
            "requests": self._requests(halves),
            "originals": self._requests(one.original for one in self._pairs),
            "twins": self._requests(one.twin for one in self._pairs),
            "unmoved": rate(self._unmoved()),
            "slices": tuple(self._slices()),
            "fields": {name: self._field(name) for name in (attempts[0].fields if attempts else ())},
            "unparsed": self._share(lambda one: one.read_as is None or "unparsed" in one.fields.values()),
            "cut_off": sum(one.cut_off for one in attempts),
            "pairs": tuple(self._pairs),
            "halves": halves,
        }
