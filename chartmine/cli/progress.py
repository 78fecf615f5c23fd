"""Progress bars."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from chartmine.pipeline.runner import Progress
    from chartmine.pipeline.stages import Stage
    from storage.records.evaluations import Evaluation

_Row = TypeVar("_Row")
# A log file gets a line for each redraw, so it gets few.
_REDRAW_SECONDS_IN_A_LOG = 30


def redraw_seconds() -> float:
    return 0.1 if sys.stderr.isatty() else _REDRAW_SECONDS_IN_A_LOG


@contextmanager
def stage_bars(stages: Sequence[Stage], papers: int) -> Iterator[Progress]:
    """One bar for each stage, from when it starts until all papers are past it."""
    from tqdm import tqdm

    bars = {}
    interval = redraw_seconds()
    width = max(len(stage.name) for stage in stages)
    with ExitStack() as stack:

        def advance(stage: str, count: int) -> None:
            if stage not in bars:
                bar = tqdm(
                    desc=stage.ljust(width), total=papers, unit="paper", mininterval=interval, miniters=1
                )
                bars[stage] = stack.enter_context(bar)
            bars[stage].update(count)
            if bars[stage].n == papers:
                bars[stage].close()

        yield advance


@contextmanager
def work_bar(work: str, size: int, done: int = 0, unit: str = "it") -> Iterator[Callable[[int], object]]:
    """Yields a function that takes how much is done in all."""
    from tqdm import tqdm

    with tqdm(
        desc=work, total=size, initial=done, unit=unit, mininterval=redraw_seconds(), miniters=1
    ) as bar:
        yield lambda count: bar.update(count - bar.n)


def answer_bar(evaluation: Evaluation, answered: int) -> AbstractContextManager[Callable[[int], object]]:
    return work_bar(evaluation.name, evaluation.expected, answered, "answer")


def row_bar(rows: Iterator[_Row], total: int) -> Iterable[_Row]:
    from tqdm import tqdm

    return tqdm(rows, desc="export", total=total, unit="row", leave=False, disable=not sys.stderr.isatty())
