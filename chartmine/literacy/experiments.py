"""The five experiments, each an exam in a condition, and the evaluations that a lake has of them."""

import re

from msgspec import Struct

from chartmine.evaluation.running import evaluations
from storage.lake import Lake
from storage.records.evaluations import Condition, Evaluation

_EXAM = re.compile(r"literacy-(0|[1-9]\d*)(-anonymous)?")


class Experiment(Struct, frozen=True):
    number: int
    anonymous: bool
    condition: Condition

    @property
    def label(self) -> str:
        chart = "chart" if self.condition.image else "no chart"
        options = "options" if self.condition.options else "no options"
        return f"{chart}, {options}{', no names' if self.anonymous else ''}"


EXPERIMENTS = (
    Experiment(1, False, Condition(rotate=True)),
    Experiment(2, False, Condition(image=False, rotate=True)),
    Experiment(3, False, Condition(options=False)),
    Experiment(4, False, Condition(image=False, options=False)),
    Experiment(5, True, Condition(rotate=True)),
    Experiment(5, True, Condition(image=False, rotate=True)),
)
"""The fifth has two halves: with the chart and without it."""


class Sat(Struct, frozen=True):
    seed: int
    experiment: Experiment
    evaluation: Evaluation


def exam_name(seed: int, *, anonymous: bool = False) -> str:
    """Without `anonymous` it is the id of the seed's paper too."""
    return f"literacy-{seed}{'-anonymous' if anonymous else ''}"


def experiments_sat(lake: Lake) -> list[Sat]:
    """The oldest first."""
    found = []
    for evaluation in evaluations(lake):
        if exam := _EXAM.fullmatch(evaluation.exam or ""):
            found += [
                Sat(int(exam[1]), experiment, evaluation)
                for experiment in EXPERIMENTS
                if (experiment.anonymous, experiment.condition) == (bool(exam[2]), evaluation.condition)
            ]
    return found
