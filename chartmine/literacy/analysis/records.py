"""What the analysis finds. `chartmine literacy report --json` prints these records as they are.

A `Rate` is taken over items, so its `questions` and `papers` both count items.
"""

from typing import Literal

from msgspec import Struct

from chartmine.evaluation.report.estimates import LEVEL, Difference, Rate
from chartmine.evaluation.report.records import Usage

ALPHA = 1 - LEVEL


class Slice(Struct, frozen=True, kw_only=True):
    by: Literal["items", "chart_type", "task"]
    name: str
    items: int
    chance: float | None
    """None without options."""
    models: dict[str, Rate]
    published: dict[str, float]


class ItemShare(Struct, frozen=True, kw_only=True):
    number: int
    chart_type: str
    task: str
    chance: float | None
    models: dict[str, float | None]
    published: dict[str, float]


class Accuracy(Struct, frozen=True, kw_only=True):
    experiment: int
    label: str
    slices: tuple[Slice, ...]
    """The first is of all its items."""
    items: tuple[ItemShare, ...]


class Standing(Struct, frozen=True, kw_only=True):
    """In experiment 1: on how many of the items that it answered a model did better."""

    model: str
    items: int
    above_people: int
    above_chance: int
    over_chance: Difference


class Gain(Struct, frozen=True, kw_only=True):
    """What one thing in the prompt is worth, paired by item."""

    name: str
    models: dict[str, Difference]


class PaperTest(Struct, frozen=True):
    """The test as the paper runs it, on the bootstrap's resamples. Its p is not corrected."""

    name: Literal["t", "wilcoxon", "beta_difference"]
    p: float
    low: float
    high: float | None
    """None for a one-sided test."""


class Estimate(Struct, frozen=True, kw_only=True):
    value: float
    low: float
    high: float
    p: float
    """Corrected for the others of its list."""

    @property
    def clear(self) -> bool:
        return self.p < ALPHA


class Term(Struct, frozen=True):
    """A variable of the regression, which is 1 where all the levels that it names hold. With all four it is a cell."""

    chart_type: str | None = None
    task: str | None = None
    model: str | None = None
    shown: bool | None = None
    """Whether the chart is."""


class Density(Struct, frozen=True):
    """Of an estimate's resamples, at even steps. The peak is 1."""

    start: float
    stop: float
    heights: tuple[float, ...]


class Effect(Struct, frozen=True):
    """In log-odds."""

    term: Term
    estimate: Estimate
    density: Density | None
    """None where the resamples are all alike."""


class Coefficient(Struct, frozen=True):
    term: Term
    estimate: Estimate
    bootstrap_mean: float
    paper: PaperTest


class Hypothesis(Struct, frozen=True):
    name: Literal["H1", "H2", "H3", "H4"]
    model: str
    other: str | None
    """The model that H1 holds it against."""
    estimate: Estimate
    """In log-odds: the mean of one set of cells less that of another."""


class CellDifference(Struct, frozen=True, kw_only=True):
    chart_type: str
    task: str
    first: float
    second: float
    estimate: Estimate
    """The first share less the second."""
    paper: PaperTest


class Differences(Struct, frozen=True):
    """For each pair of chart type and task: a model against another, or else against itself without the chart."""

    model: str
    other: str | None
    cells: tuple[CellDifference, ...]


class Candidate(Struct, frozen=True, kw_only=True):
    """A penalty, and its means over the folds of a cross-validation."""

    penalty: Literal["none", "l1", "l2", "elastic_net"]
    c: float | None
    average_precision: float
    auprc: float
    auroc: float
    f1: float
    accuracy: float


class Regression(Struct, frozen=True, kw_only=True):
    trials: int
    resamples: int
    intercept: float
    coefficients: tuple[Coefficient, ...]
    general: tuple[Effect, ...]
    """The coefficients that name no chart type and no task."""
    effects: tuple[Effect, ...]
    """Of each chart type, task and pair of them, for each model with the chart shown."""
    hypotheses: tuple[Hypothesis, ...]
    differences: tuple[Differences, ...]
    tuning: tuple[Candidate, ...]
    """The best first. Empty unless it was asked for."""


class RelativeError(Struct, frozen=True, kw_only=True):
    numbers: int
    mean: float
    low: float | None
    high: float | None
    """Bootstrapped by item. None for a single item."""
    median: float


class Box(Struct, frozen=True, kw_only=True):
    """One measure of overlap, on one chart type's range."""

    metric: str
    chart_type: str
    ranges: int
    quartiles: tuple[float, ...]
    """Five numbers, from the least to the most."""


class FreeAnswers(Struct, frozen=True, kw_only=True):
    model: str
    experiment: int
    label: str
    answers: int
    errors: dict[str, Rate]
    """The share of all the answers that is in each class, and in `any`."""
    relative_error: RelativeError | None
    ranges: dict[str, Rate]
    """Of the responses that give a range where one is asked for."""
    boxes: tuple[Box, ...]


class Spending(Struct, frozen=True, kw_only=True):
    model: str
    experiment: int
    label: str
    answers: int
    usage: Usage
    cost_per_test: float | None
    """US dollars for one answer to each of 53 items."""
    mean_seconds: float | None
    """Without the outliers."""
    outliers: int
    timeline: tuple[float, ...]
    """The seconds in the order of answering, as means of equal stretches where they are many."""


class Report(Struct, frozen=True, kw_only=True):
    format_version: int = 1
    seed: int
    models: tuple[str, ...]
    answers: int
    credit: str
    accuracy: tuple[Accuracy, ...]
    """Of every experiment, whether it was run or not."""
    standings: tuple[Standing, ...]
    gains: tuple[Gain, ...]
    regression: Regression | None
    """None without experiments 1 and 2."""
    free_answers: tuple[FreeAnswers, ...]
    spending: tuple[Spending, ...]
    warnings: tuple[str, ...]
