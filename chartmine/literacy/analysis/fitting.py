"""The paper's logistic regression on chart type, task, model and chart shown, with all their interactions.

The model is saturated: each cell has a variable to itself. So the best fit gives each cell its own log-odds, and the
coefficients are a linear map of those. No solver is needed, and a thousand refits are one product of matrices.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations, compress

import numpy as np
from msgspec import structs
from numpy.typing import NDArray
from scipy import linalg, special, stats

from chartmine.literacy.analysis.records import ALPHA, Estimate, Term
from chartmine.literacy.analysis.trials import Trial, grouped

Floats = NDArray[np.float64]

_SEED = 0
# Added to a cell's right and to its wrong answers. That is Firth's correction for a saturated model, without which
# a cell that is all right or all wrong has no finite log-odds.
_HALF = 0.5
# Weights under this are the rounding errors of a zero.
_NOTHING = 1e-9


def levels(term: Term) -> dict[str, object]:
    return {name: level for name, level in structs.asdict(term).items() if level is not None}


def _cell(trial: Trial) -> Term:
    return Term(trial.item.chart_type, trial.item.task, trial.model, trial.experiment.condition.image)


def _design(cells: Sequence[Term]) -> tuple[list[Term], Floats]:
    """Each variable that some cell has, the lower orders first. A factor with one level has none."""
    factors = [name for name in Term.__struct_fields__ if len({getattr(cell, name) for cell in cells}) > 1]
    rows: dict[Term, list[int]] = {}
    for order in range(1, len(factors) + 1):
        for names in combinations(factors, order):
            for row, cell in enumerate(cells):
                rows.setdefault(Term(**{name: getattr(cell, name) for name in names}), []).append(row)
    design = np.zeros((len(cells), len(rows)))
    for column, own in enumerate(rows.values()):
        design[own, column] = 1
    return list(rows), design


def _solution(terms: Sequence[Term], design: Floats) -> Floats:
    """The weight of each cell's log-odds in each coefficient.

    There are more variables than cells, so many sets of coefficients fit alike. In this one each order explains only
    what the lower ones leave, and a factor's coefficients sum to 0 over the cells. So a main effect does not show up
    as interactions.
    """
    orders = np.array([len(levels(term)) for term in terms])
    left = np.eye(len(design)) - 1 / len(design)
    weights = np.zeros(design.T.shape)
    for order in np.unique(orders):
        columns = design[:, orders == order]
        # The least norm has those sums if each variable counts once for each of its cells.
        scale = np.sqrt(columns.sum(axis=0))
        weights[orders == order] = linalg.pinv(columns / scale, rtol=_NOTHING) @ left / scale[:, None]
        left = left - columns @ weights[orders == order]
    return np.where(np.abs(weights) < _NOTHING, 0, weights)


def probability(right: Floats, wrong: Floats) -> Floats:
    return (right + _HALF) / (right + wrong + 2 * _HALF)


class Fit:
    """Arrays have a row for each cell, and the resampled ones a column for each resample."""

    def __init__(self, trials: Iterable[Trial], resamples: int) -> None:
        by_cell = grouped(sorted(trials, key=lambda trial: trial.item.number), _cell)
        self.cells = list(by_cell)
        self.right = np.array([sum(one.correct for one in own) for own in by_cell.values()], float)
        self.wrong = np.array([len(own) for own in by_cell.values()], float) - self.right
        self.terms, self.design = _design(self.cells)
        self.weights = _solution(self.terms, self.design)
        self.log_odds: Floats = special.logit(probability(self.right, self.wrong))
        self.intercept = float(self.log_odds.mean())
        # To draw trials with replacement is to draw how many there are of each kind.
        kinds = np.concatenate([self.right, self.wrong])
        self.trials = int(kinds.sum())
        drawn = np.random.default_rng(_SEED).multinomial(self.trials, kinds / self.trials, resamples)
        self.resampled_probability = probability(*np.split(drawn.T.astype(float), 2))

    def within(self, chosen: Sequence[bool]) -> dict[Term, Floats]:
        """The weights of the coefficients that some of the cells alone would give, of those that they can tell."""
        if not any(chosen):
            return {}
        terms, design = _design(list(compress(self.cells, chosen)))
        weights = np.zeros((len(terms), len(self.cells)))
        weights[:, chosen] = _solution(terms, design)
        return {term: own for term, own in zip(terms, weights, strict=True) if own.any()}

    def resampled(self, weights: Floats) -> Floats:
        """Each row of `weights` is a sum of the cells' log-odds."""
        return np.asarray(weights @ special.logit(self.resampled_probability))

    def estimates(self, weights: Floats) -> list[Estimate]:
        """The standard error is the bootstrap's, or Wald's if that is more: a cell of one outcome resamples alike."""
        if not len(weights):
            return []
        values = weights @ self.log_odds
        wald = np.sqrt(weights**2 @ (1 / (self.right + _HALF) + 1 / (self.wrong + _HALF)))
        errors = np.maximum(self.resampled(weights).std(axis=1, ddof=1), wald)
        z = np.divide(values, errors, out=np.zeros_like(values), where=errors > 0)
        corrected = stats.false_discovery_control(2 * stats.norm.sf(np.abs(z)))
        return [
            Estimate(value=float(value), low=float(value - reach), high=float(value + reach), p=float(p))
            for value, reach, p in zip(values, stats.norm.isf(ALPHA / 2) * errors, corrected, strict=True)
        ]
