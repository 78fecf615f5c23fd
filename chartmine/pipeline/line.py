"""Which papers wait for which stage, and which of them go next."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import pairwise

from chartmine.pipeline.job import Source
from chartmine.pipeline.stages import Stage


class Line:
    """True while any paper has yet to start a stage."""

    def __init__(self, stages: Sequence[Stage], batches: Iterable[Sequence[Source]]) -> None:
        self._first, self._following = stages[0], dict(pairwise(stages))
        self._batches = deque(batches)
        self._waiting: dict[Stage, list[Source]] = {stage: [] for stage in stages[1:]}
        self.held: list[tuple[Stage, Source]] = []
        """Papers whose next stage cannot start before their rows are committed."""

    def __bool__(self) -> bool:
        return bool(self._batches or self.held or any(self._waiting.values()))

    def advance(self, past: Stage, sources: Iterable[Source]) -> None:
        if past in self._following:
            self._waiting[self._following[past]] += sources

    def hold(self, past: Stage, source: Source) -> None:
        if past in self._following:
            self.held.append((past, source))

    def release(self) -> None:
        for past, source in self.held:
            self.advance(past, [source])
        self.held = []

    def take(self) -> tuple[Stage, Sequence[Source]] | None:
        """Slow papers go first, so that none is left to end the run alone. New ones go last, which bounds memory."""
        for stage, sources in self._waiting.items():
            if sources:
                self._waiting[stage] = []
                return stage, sources
        return (self._first, self._batches.popleft()) if self._batches else None
