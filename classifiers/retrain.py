"""A head for one's own papers: the shipped examples, with reviewers' corrections beside them."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from classifiers.corrections import BadCorrections, Correction
from classifiers.download import fetch_encoder
from classifiers.encoder import embed, project
from classifiers.fitting import Example, fit, shipped_examples
from classifiers.head import Head, judge, load_head
from storage.lake import Lake
from storage.records.figures import Graphic

# How many shipped examples one correction counts for: enough to outvote a few look-alikes, and no more.
_CORRECTION_WEIGHT = 10.0


class Tally(Struct, frozen=True):
    """How many graphics get their label's kind."""

    graphics: int
    before: int
    after: int


class Retrained(Struct, frozen=True):
    head: Head
    corrected: Tally
    shipped: Tally


def _examples(corrections: Sequence[Correction], lake: Lake) -> list[Example]:
    """A graphic's own correction outranks its figure's, and a later one an earlier one."""
    images: dict[str, dict[str, str]] = defaultdict(dict)
    with lake.snapshot(Graphic) as snapshot:
        for graphic in (graphic for rows in snapshot.by_paper(Graphic).values() for graphic in rows):
            for name in (graphic.graphic_id, graphic.figure_id) if graphic.image_path else ():
                images[name][graphic.graphic_id] = str(graphic.image_path)
    if unknown := [correction.id for correction in corrections if correction.id not in images]:
        raise BadCorrections(
            f"the lake has no rendered graphic or figure {unknown[0]!r} (unknown ids: {len(unknown)})"
        )
    chosen = {
        graphic_id: correction
        for correction in sorted(corrections, key=lambda correction: correction.id in images[correction.id])
        for graphic_id in images[correction.id]
    }
    encoder, examples = fetch_encoder(), []
    for graphic_id, correction in sorted(chosen.items()):
        parts = images[correction.id]
        features = project(embed(lake.blobs.get(parts[graphic_id]), encoder))
        # A figure's several types do not say which of its graphics has which.
        types = correction.chart_types if 1 in (len(parts), len(correction.chart_types)) else ()
        examples.append(Example(features, correction.kind, types, max(1, _CORRECTION_WEIGHT / len(parts))))
    return examples


def _tally(examples: Sequence[Example], *heads: Head) -> Tally:
    return Tally(
        len(examples), *(sum(judge(e.features, head).kind == e.kind for e in examples) for head in heads)
    )


def retrain(corrections: Sequence[Correction], lake: Lake) -> Retrained:
    if not corrections:
        raise BadCorrections("there are no corrections to learn from")
    old, shipped, corrected = load_head(), shipped_examples(), _examples(corrections, lake)
    # Corrections are the head's mistakes and no fair sample, so they do not set its temperature.
    new = fit(shipped + corrected, old.temperature)
    return Retrained(new, _tally(corrected, old, new), _tally(shipped, old, new))
