"""What the fitted regression says: its coefficients, each model's strengths, and the paper's four hypotheses."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal

import numpy as np
from msgspec import structs
from scipy import stats

from chartmine.literacy.analysis import paper_tests
from chartmine.literacy.analysis.differences import differences
from chartmine.literacy.analysis.fitting import Fit, Floats
from chartmine.literacy.analysis.records import (
    Coefficient,
    Density,
    Effect,
    Hypothesis,
    Regression,
    Term,
)
from chartmine.literacy.analysis.trials import Trial
from chartmine.literacy.analysis.tuning import tuning

_SIMPLE_CHARTS = ("line", "bar", "pie", "scatter", "area")
_SIMPLE_TASKS = ("retrieve_value", "find_extremum", "make_comparisons")
_DENSITY_STEPS = 32
# Log-odds by which resamples must differ to have a shape.
_LEAST_SPREAD = 1e-6

_Contrast = tuple[Literal["H1", "H2", "H3", "H4"], str, str | None, list[Term], list[Term]]


def _density(resampled: Floats) -> Density | None:
    if (spread := float(resampled.std())) < _LEAST_SPREAD:
        return None
    start, stop = np.quantile(resampled, [0.002, 0.998]) + np.array([-spread, spread]) / 2
    heights = stats.gaussian_kde(resampled)(np.linspace(start, stop, _DENSITY_STEPS))
    return Density(float(start), float(stop), tuple((heights / heights.max()).round(3).tolist()))


def _coefficients(fit: Fit) -> Iterator[Coefficient]:
    for term, estimate, resampled in zip(
        fit.terms, fit.estimates(fit.weights), fit.resampled(fit.weights), strict=True
    ):
        yield Coefficient(term, estimate, float(resampled.mean()), paper_tests.against_zero(resampled))


def _effects(fit: Fit, models: Sequence[str]) -> Iterator[Effect]:
    """The coefficients of each model's own cells with the chart shown, so that no other model bears on them."""
    sums = {
        structs.replace(term, model=model, shown=True): weights
        for model in models
        for term, weights in fit.within(
            [bool(cell.shown) and cell.model == model for cell in fit.cells]
        ).items()
    }
    for (term, weights), estimate in zip(
        sums.items(), fit.estimates(np.array([*sums.values()])), strict=True
    ):
        yield Effect(term, estimate, _density(fit.resampled(weights)))


def _contrasts(fit: Fit, models: Sequence[str]) -> Iterator[_Contrast]:
    """The cells that each hypothesis holds to be easier, and those that it holds them against."""
    shown = {model: [cell for cell in fit.cells if cell.shown and cell.model == model] for model in models}

    def matched(cells: list[Term], **change: object) -> tuple[list[Term], list[Term]]:
        both = [cell for cell in cells if structs.replace(cell, **change) in fit.cells]
        return both, [structs.replace(cell, **change) for cell in both]

    def parted(cells: list[Term], factor: str, simple: Sequence[str]) -> tuple[list[Term], list[Term]]:
        easier = [cell for cell in cells if getattr(cell, factor) in simple]
        return easier, [cell for cell in cells if cell not in easier]

    for model, other in combinations(models, 2):
        yield "H1", model, other, *matched(shown[model], model=other)
    for model, cells in shown.items():
        yield "H2", model, None, *parted(cells, "chart_type", _SIMPLE_CHARTS)
        yield "H3", model, None, *parted(cells, "task", _SIMPLE_TASKS)
        yield "H4", model, None, *matched(cells, shown=False)


def _hypotheses(fit: Fit, models: Sequence[str]) -> Iterator[Hypothesis]:
    def mean(cells: list[Term]) -> Floats:
        return np.array([(cell in cells) / len(cells) for cell in fit.cells])

    known = [one for one in _contrasts(fit, models) if one[3] and one[4]]
    weights = np.array([mean(easier) - mean(harder) for *_, easier, harder in known])
    for (name, model, other, _, _), estimate in zip(known, fit.estimates(weights), strict=True):
        yield Hypothesis(name, model, other, estimate)


def regression(trials: Sequence[Trial], models: Sequence[str], resamples: int, *, tune: bool) -> Regression:
    fit = Fit(trials, resamples)
    coefficients = tuple(_coefficients(fit))
    general = (
        Effect(one.term, one.estimate, _density(fit.resampled(weights)))
        for one, weights in zip(coefficients, fit.weights, strict=True)
        if not (one.term.chart_type or one.term.task)
    )
    return Regression(
        trials=fit.trials,
        resamples=resamples,
        intercept=fit.intercept,
        coefficients=coefficients,
        general=tuple(general),
        effects=tuple(_effects(fit, models)),
        hypotheses=tuple(_hypotheses(fit, models)),
        differences=tuple(differences(fit, models)),
        tuning=tuple(tuning(fit)) if tune else (),
    )
