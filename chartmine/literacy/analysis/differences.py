"""Differences in the chance of a right answer, cell by cell: between models, and with the chart and without."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

from msgspec import structs
from scipy import stats

from chartmine.literacy.analysis import paper_tests
from chartmine.literacy.analysis.fitting import Fit
from chartmine.literacy.analysis.records import ALPHA, CellDifference, Differences, Estimate

_Counts = tuple[int, int]
"""Right and wrong answers."""


@cache
def _share(counts: _Counts) -> tuple[float, float, float]:
    """With the reach of Wilson's interval below it and above."""
    found = stats.binomtest(counts[0], sum(counts))
    low, high = found.proportion_ci(1 - ALPHA, "wilson")
    return float(found.statistic), found.statistic - low, high - found.statistic


def _estimate(first: _Counts, second: _Counts, sides: paper_tests.Sides) -> Estimate:
    """Fisher's exact test, which holds for four trials as for 120, and Newcombe's interval."""
    (one, below, above), (other, other_below, other_above) = _share(first), _share(second)
    return Estimate(
        value=one - other,
        low=one - other - math.hypot(below, other_above),
        high=one - other + math.hypot(above, other_below),
        p=float(stats.fisher_exact([first, second], alternative=sides).pvalue),
    )


def _cells(fit: Fit, model: str, other: str | None) -> Iterator[CellDifference]:
    sides: paper_tests.Sides = "two-sided" if other else "greater"
    rows = {cell: row for row, cell in enumerate(fit.cells)}
    for cell, row in rows.items():
        against = rows.get(
            structs.replace(cell, model=other) if other else structs.replace(cell, shown=False)
        )
        if cell.model == model and cell.shown and against is not None:
            first, second = ((int(fit.right[at]), int(fit.wrong[at])) for at in (row, against))
            resampled = fit.resampled_probability
            yield CellDifference(
                chart_type=str(cell.chart_type),
                task=str(cell.task),
                first=_share(first)[0],
                second=_share(second)[0],
                estimate=_estimate(first, second, sides),
                paper=paper_tests.between(resampled[row], resampled[against], sides),
            )


def differences(fit: Fit, models: Sequence[str]) -> Iterator[Differences]:
    """Two models are tested both ways. The chart is tested one way, for whether it helps."""
    for model, other in (*((model, None) for model in models), *combinations(models, 2)):
        if cells := list(_cells(fit, model, other)):
            corrected = stats.false_discovery_control([cell.estimate.p for cell in cells])
            found = (
                structs.replace(cell, estimate=structs.replace(cell.estimate, p=float(p)))
                for cell, p in zip(cells, corrected, strict=True)
            )
            yield Differences(model, other, tuple(found))
