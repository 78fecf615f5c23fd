"""The answers without options: their error classes, and how near their numbers and ranges are."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import get_args

import numpy as np

from chartmine.evaluation.report.estimates import Rate, bootstrapped, rate
from chartmine.evaluation.scoring import ErrorClass, Score
from chartmine.evaluation.scoring.metrics import OVERLAPS
from chartmine.literacy.analysis.accuracy import by_item
from chartmine.literacy.analysis.records import Box, FreeAnswers, RelativeError
from chartmine.literacy.analysis.trials import Run, Trial, grouped
from chartmine.literacy.items import ITEMS, Item

# A model that is caught in a loop of digits can give a number whose sums overflow.
_LARGEST_ERROR = 1e100

_Values = dict[Item, list[float]]


def _values(trials: Sequence[Trial], measure: Callable[[Score], float | None]) -> _Values:
    """Of the items where some answer has the measure."""
    by_own = grouped(trials, lambda trial: trial.item)
    found = {item: [measure(one.score) for one in by_own.get(item, ())] for item in ITEMS}
    return {item: known for item, own in found.items() if (known := [one for one in own if one is not None])}


def _rate(values: _Values) -> Rate:
    return rate(by_item({item: fmean(own) for item, own in values.items()}))


def _error_share(trials: Sequence[Trial], *classes: ErrorClass) -> Rate:
    return _rate(_values(trials, lambda score: score.error in classes))


def _overlaps(trials: Sequence[Trial], metric: str) -> _Values:
    return _values([one for one in trials if one.item.sort == "range"], lambda score: getattr(score, metric))


def _relative_error(trials: Sequence[Trial], resamples: int) -> RelativeError | None:
    values = _values([one for one in trials if one.item.sort == "number"], lambda score: score.relative_error)
    if not values:
        return None
    errors = [np.minimum(own, _LARGEST_ERROR) for own in values.values()]
    every, low, high = np.concatenate(errors), None, None
    if len(errors) > 1:
        found = bootstrapped([own.sum() for own in errors], [len(own) for own in errors], resamples)
        low, high = map(float, found.confidence_interval)
    return RelativeError(
        numbers=len(every), mean=float(every.mean()), low=low, high=high, median=float(np.median(every))
    )


def _boxes(trials: Sequence[Trial]) -> Iterator[Box]:
    for metric in OVERLAPS:
        for item, own in _overlaps(trials, metric).items():
            quartiles = tuple(np.quantile(own, np.linspace(0, 1, 5)).tolist())
            yield Box(metric=metric, chart_type=item.chart_type, ranges=len(own), quartiles=quartiles)


def free_answers(run: Run, resamples: int) -> FreeAnswers:
    classes, trials = get_args(ErrorClass), run.trials
    return FreeAnswers(
        model=run.model,
        experiment=run.experiment.number,
        label=run.experiment.label,
        answers=len(trials),
        errors={name: _error_share(trials, name) for name in classes}
        | {"any": _error_share(trials, *classes)},
        relative_error=_relative_error(trials, resamples),
        ranges={metric: _rate(_overlaps(trials, metric)) for metric in OVERLAPS},
        boxes=tuple(_boxes(trials)),
    )
