"""The paper's choice of a penalty (its appendix A.2): how well each predicts trials that it was not fitted on."""

import warnings
from collections.abc import Iterator
from typing import Literal

import numpy as np
from scipy import sparse

from chartmine.errors import UsageError
from chartmine.literacy.analysis.fitting import Fit, Floats, probability
from chartmine.literacy.analysis.records import Candidate

FOLDS = 10
_SEED = 0
_CS = (0.001, 0.01, 0.1, 1, 10, 100, 1000)
# The share of the l1 norm in each penalty, and a solver that takes it.
_PENALTIES: dict[Literal["l1", "l2", "elastic_net"], tuple[float, str]] = {
    "l1": (1, "liblinear"),
    "l2": (0, "lbfgs"),
    "elastic_net": (0.5, "saga"),
}
_ITERATIONS = 200


def _folds(fit: Fit) -> Iterator[tuple[Floats, Floats]]:
    """How many trials of each kind are fitted, and held out. The kinds are each cell's right ones, then its wrong."""
    from sklearn.model_selection import StratifiedKFold

    counts = np.concatenate([fit.right, fit.wrong])
    kinds = np.repeat(np.arange(len(counts)), counts.astype(int))
    for _, held in StratifiedKFold(FOLDS, shuffle=True, random_state=_SEED).split(
        kinds, kinds < len(fit.cells)
    ):
        held_out = np.bincount(kinds[held], minlength=len(counts)).astype(float)
        yield counts - held_out, held_out


def _measures(right: Floats, predicted: Floats, counts: Floats) -> dict[str, float]:
    from sklearn import metrics

    precision, recall, _ = metrics.precision_recall_curve(right, predicted, sample_weight=counts)
    return {
        "average_precision": metrics.average_precision_score(right, predicted, sample_weight=counts),
        "auprc": metrics.auc(recall, precision),
        "auroc": metrics.roc_auc_score(right, predicted, sample_weight=counts),
        "f1": metrics.f1_score(right, predicted > 0.5, sample_weight=counts, zero_division=0),
        "accuracy": metrics.accuracy_score(right, predicted > 0.5, sample_weight=counts),
    }


def _means(folds: list[dict[str, float]]) -> dict[str, float]:
    return {name: float(np.mean([fold[name] for fold in folds])) for name in folds[0]}


def tuning(fit: Fit) -> list[Candidate]:
    """The best first, by average precision. The area under that curve, which the paper ranks by, flatters ties."""
    try:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression
    except ImportError as error:
        raise UsageError("--tune needs scikit-learn: install chartmine[fit]") from error
    if min(fit.right.sum(), fit.wrong.sum()) < FOLDS or not fit.terms:
        raise UsageError(f"--tune needs {FOLDS} right and {FOLDS} wrong answers in experiments 1 and 2")
    folds, right = list(_folds(fit)), np.repeat([1.0, 0.0], len(fit.cells))
    design = sparse.csr_matrix(np.tile(fit.design, (2, 1)))
    plain = [_measures(right, np.tile(probability(*np.split(seen, 2)), 2), held) for seen, held in folds]
    found = [Candidate(penalty="none", c=None, **_means(plain))]
    # saga's steps suit weights of up to 1. To divide the weights and multiply C alike leaves the best fit as it is.
    most = max(fit.right.max(), fit.wrong.max())
    for penalty, (l1_ratio, solver) in _PENALTIES.items():
        for c in _CS:
            model = LogisticRegression(
                C=c * most, l1_ratio=l1_ratio, solver=solver, max_iter=_ITERATIONS, random_state=_SEED
            )
            # Under a weak penalty the coefficients drift on long after the predictions have settled.
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                measured = [
                    _measures(right, model.fit(design, right, seen / most).predict_proba(design)[:, 1], held)
                    for seen, held in folds
                ]
            found.append(Candidate(penalty=penalty, c=c, **_means(measured)))
    return sorted(found, key=lambda one: -one.average_precision)
