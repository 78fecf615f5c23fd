"""The table that the analysis works on: one row for each time that a model answered an item."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from statistics import fmean
from typing import TypeVar

from msgspec import Struct

from chartmine.evaluation.scoring import Score
from chartmine.literacy.experiments import EXPERIMENTS, Experiment
from chartmine.literacy.items import Item
from storage.records.evaluations import Answer

CHART, NO_CHART, OPEN, OPEN_NO_CHART, ANONYMOUS, ANONYMOUS_NO_CHART = EXPERIMENTS

_Key = TypeVar("_Key", bound=Hashable)


class Trial(Struct, frozen=True):
    model: str
    experiment: Experiment
    item: Item
    answer: Answer
    score: Score

    @property
    def correct(self) -> bool:
        return bool(self.score.correct)


def grouped(trials: Iterable[Trial], key: Callable[[Trial], _Key]) -> dict[_Key, list[Trial]]:
    groups = defaultdict(list)
    for trial in trials:
        groups[key(trial)].append(trial)
    return dict(groups)


class Run(Struct, frozen=True):
    """One model's trials in one experiment. There may be none."""

    model: str
    experiment: Experiment
    trials: Sequence[Trial]

    @property
    def shares(self) -> dict[Item, float]:
        """Of right answers, for each item that was answered."""
        by_item = grouped(self.trials, lambda trial: trial.item)
        return {item: fmean(one.correct for one in own) for item, own in by_item.items()}

    @property
    def independent(self) -> Sequence[Trial]:
        """Where no repeat of any prompt got another response, as at temperature 0, repeats are copies: one is kept."""
        prompts = grouped(self.trials, lambda trial: (trial.item, trial.answer.rotation)).values()
        if any(one.answer.response != same[0].answer.response for same in prompts for one in same):
            return self.trials
        return [same[0] for same in prompts]


Runs = dict[tuple[str, Experiment], Run]
"""Has every model in every experiment."""


def runs_of(trials: Iterable[Trial], models: Sequence[str]) -> Runs:
    found = grouped(trials, lambda trial: (trial.model, trial.experiment))
    return {
        (model, experiment): Run(model, experiment, found.get((model, experiment), ()))
        for experiment in EXPERIMENTS
        for model in models
    }
