"""Fits a head to labelled features. Needs the `fit` extra."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from sklearn.linear_model import LogisticRegression

from classifiers.encoder import BASIS, Vector
from classifiers.head import CHART_TYPES, KINDS, Head, Row, basis_name
from storage.records.figures import Kind

_SHIPPED_EXAMPLES = BASIS.with_name("examples.npz")
# Inverse strengths of the penalty. The features have unit length, so weak ones are right.
_C_KINDS = 30.0
_C_TYPES = 100.0


class Example(Struct, frozen=True):
    features: Vector
    kind: Kind
    chart_types: tuple[str, ...] = ()
    """Empty where they are not known."""
    weight: float = 1.0


def save_examples(examples: Sequence[Example]) -> None:
    np.savez_compressed(
        _SHIPPED_EXAMPLES,
        features=np.array([example.features for example in examples], np.float16),
        kinds=[example.kind for example in examples],
        chart_types=[" ".join(example.chart_types) for example in examples],
    )


def shipped_examples() -> list[Example]:
    """What the shipped head was fitted to."""
    with np.load(_SHIPPED_EXAMPLES) as file:
        rows = zip(file["features"], file["kinds"].tolist(), file["chart_types"].tolist(), strict=True)
        return [
            Example(features.astype(np.float32), kind, tuple(types.split())) for features, kind, types in rows
        ]


def _rows(examples: Sequence[Example], targets: Sequence[Any], c: float) -> list[Row]:
    model = LogisticRegression(C=c, max_iter=1000).fit(
        np.array([example.features for example in examples], float),
        targets,
        sample_weight=[example.weight for example in examples],
    )
    return [tuple(row) for row in np.c_[model.coef_, model.intercept_].round(3).tolist()]


def fit(examples: Sequence[Example], temperature: float) -> Head:
    """The examples must hold every kind and every chart type."""
    kinds = _rows(examples, [KINDS.index(example.kind) for example in examples], _C_KINDS)
    charts = [example for example in examples if example.chart_types]
    types = {
        name: _rows(charts, [name in c.chart_types for c in charts], _C_TYPES)[0] for name in CHART_TYPES
    }
    return Head(basis_name(), temperature, dict(zip(KINDS, kinds, strict=True)), types)
