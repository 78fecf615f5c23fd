"""How far guessers that never see the image get above chance: `python -m benchmarks.leaks LAKE...`.

Chance is one over the number of options. Intervals are 95%, bootstrapped by paper.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import msgspec
import numpy as np
from msgspec import Struct
from scipy.stats import bootstrap

import chartmine
from benchmarks.guessers import RULES, Item, Scores, learned

_QUERY = """
    SELECT paper_id, template, format, question, answer,
        CASE format WHEN 'true_false' THEN ['True', 'False'] ELSE options END AS options
    FROM questions WHERE origin = 'computed' ORDER BY question_id
"""
_FEWEST_PAPERS = 5


class Edge(Struct, frozen=True):
    """Percentage points above chance."""

    guesser: str
    questions: int
    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.guesser:<22} n={self.questions:<5} {self.mean:+5.1f} [{self.low:+5.1f}, {self.high:+5.1f}]"


def _gain(item: Item, scores: Sequence[float]) -> float:
    """Options that tie for the best score share the guess."""
    best = [option for option, score in zip(item.options, scores, strict=True) if score == max(scores)]
    return (item.answer in best) / len(best) - 1 / len(item.options)


def edge(guesser: str, guesses: Sequence[tuple[Item, Scores]]) -> Edge | None:
    by_paper = defaultdict(list)
    for item, scores in guesses:
        if scores is not None:
            by_paper[item.paper_id].append(100 * _gain(item, scores))
    if len(by_paper) < _FEWEST_PAPERS:
        return None
    sums, counts = (np.array(list(map(measure, by_paper.values()))) for measure in (sum, len))
    low, high = bootstrap(
        (sums, counts),
        lambda sums, counts, axis: sums.sum(axis) / counts.sum(axis),
        paired=True,
        method="percentile",
        n_resamples=2000,
        rng=np.random.default_rng(0),
    ).confidence_interval
    return Edge(guesser, int(counts.sum()), float(sums.sum() / counts.sum()), float(low), float(high))


def edges(items: Sequence[Item], form: str) -> Iterator[tuple[str | None, list[Edge]]]:
    """Every guesser's, over all templates (None) and then for each."""
    items = [item for item in items if item.format == form]
    scores = {name: list(map(rule, items)) for name, rule in RULES[form].items()}
    scores["text classifier"] = learned(items)
    for template in (None, *sorted({item.template for item in items})):
        found = (
            edge(
                name, [pair for pair in zip(items, some, strict=True) if template in (None, pair[0].template)]
            )
            for name, some in scores.items()
        )
        yield template, [one for one in found if one]


def commonest_key_hits(items: Sequence[Item]) -> int:
    """How many open questions have the key that their template has most often in other papers."""
    hits = 0
    for item in items:
        keys = Counter(o.answer for o in items if o.template == item.template and o.paper_id != item.paper_id)
        hits += [key for key, _ in keys.most_common(1)] == [item.answer]
    return hits


def main(lakes: Sequence[str]) -> None:
    items = [
        item for lake in lakes for item in msgspec.convert(chartmine.query(_QUERY, lake=lake), list[Item])
    ]
    print(f"{len(items)} questions from {len({item.paper_id for item in items})} papers")
    for form in RULES:
        print(f"\n{form}: every guesser, then the best one for each template")
        for template, found in edges(items, form):
            if template is None:
                print(*found, sep="\n", end="\n\n")
            elif found:
                print(f"{template:<26} {max(found, key=lambda one: one.low)}")
    opens = [item for item in items if item.format == "open"]
    print(f"\nopen: the template's commonest key is right for {commonest_key_hits(opens)} of {len(opens)}")


if __name__ == "__main__":
    main(sys.argv[1:])
