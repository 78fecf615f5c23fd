"""What an experiment took in money and time."""

from statistics import fmean

import numpy as np

from chartmine.evaluation.report.results import usage
from chartmine.literacy.analysis.published import OUTLIER_SECONDS
from chartmine.literacy.analysis.records import Spending
from chartmine.literacy.analysis.trials import Run
from chartmine.literacy.items import ITEMS

_TIMELINE_POINTS = 200


def spending(run: Run) -> Spending:
    answers = sorted((trial.answer for trial in run.trials), key=lambda answer: answer.answered_at)
    used = usage(answers)
    seconds = [one.seconds for one in answers if one.seconds is not None and one.seconds <= OUTLIER_SECONDS]
    stretches = np.array_split(seconds, min(len(seconds), _TIMELINE_POINTS)) if seconds else []
    return Spending(
        model=run.model,
        experiment=run.experiment.number,
        label=run.experiment.label,
        answers=len(answers),
        usage=used,
        cost_per_test=None if used.cost is None else used.cost / len(answers) * len(ITEMS),
        mean_seconds=fmean(seconds) if seconds else None,
        outliers=used.timed - len(seconds),
        timeline=tuple(round(float(one.mean()), 4) for one in stretches),
    )
