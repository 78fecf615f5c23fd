"""Tables of trials from models whose chance of a right answer is known."""

from datetime import UTC, datetime, timedelta

import numpy as np
from scipy.special import expit

from chartmine.evaluation.scoring import Score, score
from chartmine.literacy.analysis import analyse
from chartmine.literacy.analysis.loading import Table
from chartmine.literacy.analysis.trials import CHART, NO_CHART, Trial
from chartmine.literacy.items import ITEMS
from qa_generation.answers import Choice, Key
from storage.records.evaluations import Answer

START = datetime(2026, 1, 1, tzinfo=UTC)
SCORES = {right: Score(parsed=Choice(0), correct=right) for right in (True, False)}


def answer(response, n=0, rotation=0, **fields):
    when = START + timedelta(seconds=n)
    return Answer(
        evaluation_id="e", question_id="q", rotation=rotation, response=response, answered_at=when, **fields
    )


def trial(model, experiment, item, right, n=0, **fields):
    said = answer("A" if right else "B", n, n % item.options, **fields)
    return Trial(model, experiment, item, said, SCORES[bool(right)])


def free(experiment, item, response, key, tolerance=None):
    found = score(response, Key("open", key, (), tolerance, "How tall is the tallest person?", True))
    return Trial("a", experiment, item, answer(response), found)


def simulated(log_odds, *, models=("a", "b"), experiments=(CHART, NO_CHART), each=120, seed=0):
    """`log_odds` takes the model, whether the chart is shown, and the item. `each` None: one pass of rotations."""
    rng = np.random.default_rng(seed)
    return [
        trial(model, experiment, item, right, n)
        for model in models
        for experiment in experiments
        for item in ITEMS
        if item.anonymous or not experiment.anonymous
        for n, right in enumerate(
            rng.random(each or item.options) < expit(log_odds(model, experiment.condition.image, item))
        )
    ]


def report_of(trials, resamples=200, **flags):
    return analyse(Table(0, trials, []), resamples=resamples, **flags)
