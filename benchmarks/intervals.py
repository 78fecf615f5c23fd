"""How often a report's 95% intervals hold the truth, on simulated papers: python -m benchmarks.intervals."""

from collections import Counter
from itertools import product

import click
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import stats

from chartmine.evaluation.report.estimates import Observation, Rate, difference, rate

# The second examinee is right this share as often as the first.
_RIVAL = 0.8
_SIZES = ((3, 84), (6, 84), (20, 25), (30, 84), (30, 1000))


class Design(Struct, frozen=True):
    papers: int
    questions: int
    truth: float
    likeness: float
    """The correlation of two questions from one paper."""


class Coverage(Struct, frozen=True):
    rate: float
    difference: float
    total: float
    """Of an exam's total, where one question in 21 counts five times."""
    total_difference: float
    percentile: float
    """Of the plain percentile bootstrap by paper."""
    independent: float
    """Of the exact binomial interval, which ignores papers."""


def _holds(found: Rate, truth: float) -> bool:
    return found.low is not None and found.high is not None and found.low <= truth <= found.high


def _right(
    design: Design, truth: float, paper: NDArray[np.int_], lot: np.random.Generator
) -> NDArray[np.int_]:
    spread = 1 / design.likeness - 1
    ease = lot.beta(truth * spread, (1 - truth) * spread, design.papers)
    return (lot.random(len(paper)) < ease[paper]).astype(int)


def coverage(design: Design, trials: int) -> Coverage:
    """Each paper has a question, and the rest are shared out in log-normal proportions."""
    lot, held = np.random.default_rng(0), Counter[str]()
    for _ in range(trials):
        shares = lot.lognormal(size=design.papers)
        sizes = 1 + lot.multinomial(design.questions - design.papers, shares / shares.sum())
        paper = np.repeat(np.arange(design.papers), sizes)
        ids = [str(one) for one in paper]
        first, second = (_right(design, design.truth * share, paper, lot) for share in (1, _RIVAL))
        held["rate"] += _holds(rate(map(Observation, ids, first.tolist())), design.truth)
        gap = difference(map(Observation, ids, (first - second).tolist()))
        held["difference"] += _holds(gap, design.truth * (1 - _RIVAL))
        points = np.where(lot.permutation(len(paper)) % 21, 1, 5).tolist()
        held["total"] += _holds(rate(map(Observation, ids, first.tolist(), points)), design.truth)
        gap = difference(map(Observation, ids, (first - second).tolist(), points))
        held["total_difference"] += _holds(gap, design.truth * (1 - _RIVAL))
        drawn = lot.integers(design.papers, size=(1000, design.papers))
        low, high = np.percentile(np.bincount(paper, first)[drawn].sum(1) / sizes[drawn].sum(1), [2.5, 97.5])
        held["percentile"] += bool(low <= design.truth <= high)
        hits, count = int(first.sum()), len(first)
        tails = stats.binom.cdf(hits, count, design.truth), stats.binom.sf(hits - 1, count, design.truth)
        held["independent"] += bool(min(tails) >= 0.025)
    return Coverage(**{name: count / trials for name, count in held.items()})


@click.command()
@click.option("--trials", default=500, help="For each design.")
def main(trials: int) -> None:
    """For each size, the least and the most coverage over true rates of 0.3, 0.7 and 0.95, and two likenesses."""
    click.echo("papers, questions: " + ", ".join(Coverage.__struct_fields__))
    for papers, questions in _SIZES:
        designs = product((0.3, 0.7, 0.95), (0.05, 0.3))
        found = [coverage(Design(papers, questions, *design), trials) for design in designs]
        columns = ([100 * getattr(one, name) for one in found] for name in Coverage.__struct_fields__)
        click.echo(
            f"{papers}, {questions}: " + ", ".join(f"{min(one):.1f} to {max(one):.1f}" for one in columns)
        )


if __name__ == "__main__":
    main()
