"""From trials to their report."""

from collections.abc import Iterator, Sequence

from threadpoolctl import threadpool_limits

from chartmine.literacy.analysis import published
from chartmine.literacy.analysis.accuracy import accuracy, gains, standing
from chartmine.literacy.analysis.free_answers import free_answers
from chartmine.literacy.analysis.loading import Table, table
from chartmine.literacy.analysis.records import Report
from chartmine.literacy.analysis.regression import regression
from chartmine.literacy.analysis.spending import spending
from chartmine.literacy.analysis.trials import CHART, NO_CHART, Run, runs_of
from chartmine.literacy.experiments import EXPERIMENTS
from storage.lake import Lake

RESAMPLES = 1000


def _warnings(run: Run) -> Iterator[str]:
    whose, answers = f"{run.model} ({run.experiment.label})", len(run.trials)
    if cut := sum(one.answer.finish == "truncated" and not one.correct for one in run.trials):
        yield f"{whose}: {cut:,} of {answers:,} answers reached the token limit and count as wrong."
    if run.experiment.condition.options and (unread := sum(one.score.unparsed for one in run.trials)):
        yield f"{whose}: {unread:,} of {answers:,} responses pick no single option and count as wrong."
    if run.experiment in (CHART, NO_CHART) and len(run.independent) < answers:
        yield f"{whose}: every repeat got the same response, so the regression and its tests count each once."


def analyse(given: Table, *, resamples: int = RESAMPLES, tune: bool = False) -> Report:
    models = tuple(dict.fromkeys(trial.model for trial in given.trials))
    runs = runs_of(given.trials, models)
    sat = [run for run in runs.values() if run.trials]
    fitted = [trial for run in sat if run.experiment in (CHART, NO_CHART) for trial in run.independent]
    # The matrices are small, and on a busy machine threads that wait for each other take many times longer.
    with threadpool_limits(1):
        regressed = regression(fitted, models, resamples, tune=tune) if fitted else None
    return Report(
        seed=given.seed,
        models=models,
        answers=len(given.trials),
        credit=published.CREDIT,
        accuracy=tuple(accuracy(runs, experiment) for experiment in EXPERIMENTS),
        standings=tuple(standing(run) for run in sat if run.experiment == CHART),
        gains=tuple(gains(runs, models)),
        regression=regressed,
        free_answers=tuple(
            free_answers(run, resamples) for run in sat if not run.experiment.condition.options
        ),
        spending=tuple(map(spending, sat)),
        warnings=(*given.warnings, *(warning for run in sat for warning in _warnings(run))),
    )


def report(
    lake: Lake,
    *,
    seed: int | None = None,
    models: Sequence[str] = (),
    resamples: int = RESAMPLES,
    tune: bool = False,
) -> Report:
    """Of the models that took one seed's test: those named, else all. The seed may be left out if there is one."""
    return analyse(table(lake, seed, models), resamples=resamples, tune=tune)
