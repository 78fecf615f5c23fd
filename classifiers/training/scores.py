"""Prints how well verdicts agree with labels."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from classifiers.from_reading import joint_types, kind_of
from classifiers.head import CHART_TYPES, KINDS, Verdict
from classifiers.training.labelled import Labelled

_CONFIDENCE_BINS = 10


def with_reading(item: Labelled, verdict: Verdict) -> Verdict:
    if item.reading and (kind := kind_of(item.reading)):
        return Verdict(kind, 1.0, verdict.runner_up, joint_types(item.reading, verdict.chart_types))
    return verdict


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """The gap between confidence and accuracy in bins of equal width, weighted by their sizes."""
    gaps, _ = np.histogram(confidences, _CONFIDENCE_BINS, (0, 1), weights=np.subtract(confidences, right))
    return float(np.abs(gaps).sum() / len(right))


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.3f} ({part}/{whole})" if whole else "-"


def print_kinds(items: Sequence[Labelled], verdicts: Sequence[Verdict]) -> None:
    right = [item.kind == verdict.kind for item, verdict in zip(items, verdicts, strict=True)]
    unsure = [was_right for was_right, verdict in zip(right, verdicts, strict=True) if verdict.unsure]
    error = calibration_error([verdict.confidence for verdict in verdicts], right)
    print(f"Right kind {_share(sum(right), len(right))}, calibration error {error:.3f}")
    print(
        f"Unsure {len(unsure)}; of the rest, right {_share(sum(right) - sum(unsure), len(right) - len(unsure))}"
    )
    pairs = Counter((item.kind, verdict.kind) for item, verdict in zip(items, verdicts, strict=True))
    for kind in KINDS:
        row, hits, given = (
            [pairs[kind, k] for k in KINDS],
            pairs[kind, kind],
            sum(pairs[k, kind] for k in KINDS),
        )
        print(f"  {kind:<14} {row!s:<20} precision {_share(hits, given)}  recall {_share(hits, sum(row))}")


def print_types(items: Sequence[Labelled], verdicts: Sequence[Verdict], *, each: bool = False) -> None:
    """Over the charts whose types are labelled."""
    pairs = [
        (set(i.chart_types), set(v.chart_types))
        for i, v in zip(items, verdicts, strict=True)
        if i.chart_types
    ]
    true = Counter(name for labels, _ in pairs for name in labels)
    given = Counter(name for _, names in pairs for name in names)
    hits = Counter(name for labels, names in pairs for name in labels & names)
    print(
        f"Chart types: precision {_share(hits.total(), given.total())}, recall {_share(hits.total(), true.total())},",
        f"all right {_share(sum(labels == names for labels, names in pairs), len(pairs))}",
    )
    for name in CHART_TYPES if each else ():
        print(
            f"  {name:<20} precision {_share(hits[name], given[name])}  recall {_share(hits[name], true[name])}"
        )


def print_all(items: Sequence[Labelled], alone: Sequence[Verdict], captioned: Sequence[Verdict]) -> None:
    read = [with_reading(item, verdict) for item, verdict in zip(items, captioned, strict=True)]
    for title, verdicts in (("Picture", alone), ("With the caption", captioned), ("And the reading", read)):
        print(f"\n{title}")
        print_kinds(items, verdicts)
        print_types(items, verdicts, each=verdicts is not alone)
