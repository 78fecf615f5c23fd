"""The share of right answers beside the paper's, and what the chart, the options and the names add to it."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Literal, get_args

from chartmine.evaluation.report.estimates import Difference, Observation, adjusted, difference, rate
from chartmine.literacy.analysis import published
from chartmine.literacy.analysis.records import Accuracy, Gain, ItemShare, Slice, Standing
from chartmine.literacy.analysis.trials import (
    ANONYMOUS,
    ANONYMOUS_NO_CHART,
    CHART,
    NO_CHART,
    OPEN,
    OPEN_NO_CHART,
    Run,
    Runs,
)
from chartmine.literacy.experiments import Experiment
from chartmine.literacy.items import CHART_TYPES, ITEMS, Item
from storage.records.questions import Task

TASKS = tuple(task for task in get_args(Task) if any(item.task == task for item in ITEMS))
_KEYS = {"words": ("name", "trend", "truth"), "numbers": ("number",), "ranges": ("range",), "bins": ("bin",)}
_GAINS = {
    "chart": (CHART, NO_CHART),
    "chart_without_options": (OPEN, OPEN_NO_CHART),
    "chart_without_names": (ANONYMOUS, ANONYMOUS_NO_CHART),
    "options": (CHART, OPEN),
    "names": (CHART, ANONYMOUS),
    "names_without_chart": (NO_CHART, ANONYMOUS_NO_CHART),
}

_Group = tuple[Literal["items", "chart_type", "task"], str, list[Item]]


def by_item(values: Mapping[Item, float]) -> list[Observation]:
    """An item's trials are not independent, so the item takes the place that a paper has in an exam."""
    return [Observation(item.template, value) for item, value in values.items()]


def _groups(experiment: Experiment, items: list[Item]) -> Iterator[_Group]:
    yield "items", "all", items
    if not experiment.condition.options:
        for name, sorts in _KEYS.items():
            yield "items", name, [item for item in items if item.sort in sorts]
    elif not experiment.anonymous:
        yield "items", "also_anonymous", [item for item in items if item.anonymous]
    for chart_type in CHART_TYPES:
        yield "chart_type", chart_type, [item for item in items if item.chart_type == chart_type]
    for task in TASKS:
        yield "task", task, [item for item in items if item.task == task]


def _chance(experiment: Experiment, items: Sequence[Item]) -> float | None:
    return fmean(1 / item.options for item in items) if experiment.condition.options and items else None


def _slice(experiment: Experiment, group: _Group, shares: Mapping[str, Mapping[Item, float]]) -> Slice:
    by, name, items = group
    answered = {model: {item: own[item] for item in items if item in own} for model, own in shares.items()}
    return Slice(
        by=by,
        name=name,
        items=len(items),
        chance=_chance(experiment, items),
        models={model: rate(by_item(own), _chance(experiment, list(own))) for model, own in answered.items()},
        published=published.accuracy_in_words(experiment)
        if name == "words"
        else published.accuracy(experiment, items),
    )


def accuracy(runs: Runs, experiment: Experiment) -> Accuracy:
    items = [item for item in ITEMS if item.anonymous or not experiment.anonymous]
    shares = {run.model: run.shares for run in runs.values() if run.experiment == experiment}
    return Accuracy(
        experiment=experiment.number,
        label=experiment.label,
        slices=tuple(_slice(experiment, group, shares) for group in _groups(experiment, items) if group[2]),
        items=tuple(
            ItemShare(
                number=item.number,
                chart_type=item.chart_type,
                task=item.task,
                chance=_chance(experiment, [item]),
                models={model: own.get(item) for model, own in shares.items()},
                published=published.accuracy(experiment, [item]),
            )
            for item in items
        ),
    )


def standing(run: Run) -> Standing:
    shares = run.shares
    over = {item: share - 1 / item.options for item, share in shares.items()}
    people = {item: published.accuracy(CHART, [item])[published.PEOPLE] for item in shares}
    return Standing(
        model=run.model,
        items=len(shares),
        above_people=sum(share > people[item] for item, share in shares.items()),
        above_chance=sum(lead > 0 for lead in over.values()),
        over_chance=difference(by_item(over)),
    )


def _paired(first: Run, second: Run) -> Difference:
    others = second.shares
    return difference(
        by_item({item: own - others[item] for item, own in first.shares.items() if item in others})
    )


def gains(runs: Runs, models: Sequence[str]) -> list[Gain]:
    found = [
        _paired(runs[model, first], runs[model, second])
        for first, second in _GAINS.values()
        for model in models
    ]
    corrected = iter(adjusted(found))
    return [Gain(name=name, models={model: next(corrected) for model in models}) for name in _GAINS]
