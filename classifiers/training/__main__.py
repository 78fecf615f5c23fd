"""Rewrites classifiers/weights from the committed labels: `python -m classifiers.training LAKE...`."""

import sys
from collections.abc import Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace
from sklearn.decomposition import PCA
from sklearn.metrics import log_loss

from classifiers.encoder import BASIS, FEATURES, Vector, project
from classifiers.fitting import Example, fit, save_examples, shipped_examples
from classifiers.head import CHART_TYPES, KINDS, SHIPPED, Head, judge, save_head
from classifiers.training.drawn.canvas import draw
from classifiers.training.labelled import Labelled, embedding, labelled
from classifiers.training.scores import print_all, print_types

_DRAWN_PER_TYPE = 14
_FOLDS = 5
_TEMPERATURES = np.geomspace(0.25, 4, 61).round(3).tolist()


def _drawn() -> list[Labelled]:
    return [
        Labelled(f"drawn-{name}-{n}", f"drawn-{n}", "data_chart", (name,), partial(draw, name, n))
        for name in CHART_TYPES
        for n in range(_DRAWN_PER_TYPE)
    ]


def _save_basis(embeddings: Vector) -> None:
    """Principal components keep the examples small enough to ship, which retraining needs."""
    mean, deviation = embeddings.mean(axis=0), embeddings.std(axis=0)
    axes = PCA(FEATURES, random_state=0).fit((embeddings - mean) / deviation).components_
    np.savez_compressed(BASIS, mean=mean, deviation=deviation, axes=axes.astype(np.float16))


def _held_out_heads(items: Sequence[Labelled], examples: Sequence[Example]) -> list[Head]:
    """For each item, a head that saw nothing of its paper."""
    fold = {paper: n % _FOLDS for n, paper in enumerate(sorted({item.paper_id for item in items}))}
    heads = [
        fit([e for item, e in zip(items, examples, strict=True) if fold[item.paper_id] != n], temperature=1)
        for n in range(_FOLDS)
    ]
    return [heads[fold[item.paper_id]] for item in items]


def _temperature(examples: Sequence[Example], heads: Sequence[Head]) -> float:
    pairs = zip(examples, heads, strict=True)
    scores = np.array([np.array([h.kinds[k] for k in KINDS]) @ np.append(e.features, 1) for e, h in pairs])
    kinds = [KINDS.index(example.kind) for example in examples]

    def loss(temperature: float) -> float:
        odds = np.exp(scores / temperature)
        return float(log_loss(kinds, odds / odds.sum(axis=1, keepdims=True)))

    return float(min(_TEMPERATURES, key=loss))


def main(lakes: Sequence[str]) -> None:
    real = labelled("train", lakes)
    if len({item.kind for item in real}) < len(KINDS):
        sys.exit("Give lakes that hold the papers of classifiers/training/labels/sources.tsv.")
    items, count = real + _drawn(), len(real)
    embeddings = np.array([embedding(item) for item in items])
    _save_basis(embeddings)
    save_examples(
        [Example(project(e), i.kind, i.chart_types) for e, i in zip(embeddings, items, strict=True)]
    )
    examples = shipped_examples()
    heads = _held_out_heads(items, examples)
    temperature = _temperature(examples[:count], heads[:count])
    save_head(fit(examples, temperature), SHIPPED)

    held_out = [
        (e.features, replace(h, temperature=temperature)) for e, h in zip(examples, heads, strict=True)
    ]
    alone = [judge(*pair) for pair in held_out]
    print(f"Temperature {temperature}. Each paper by a head that did not see it:")
    print_all(real, alone[:count], [judge(*held_out[n], item.caption) for n, item in enumerate(real)])
    print("\nDrawn charts")
    print_types(items[count:], alone[count:], each=True)


if __name__ == "__main__":
    main(sys.argv[1:])
