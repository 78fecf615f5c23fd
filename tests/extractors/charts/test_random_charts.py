"""Draws charts at random, in each program that is installed, and reads them back."""

import pytest

from benchmarks.known.programs import PROGRAMS
from benchmarks.known.trials import charts_for, run_trials

SLOW_TO_START = ("plotly", "calc", "vega-lite", "seaborn")
COUNT = 6


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW_TO_START)) for name in PROGRAMS]
)
def test_random_charts_are_read_back_and_none_wrongly(name, tmp_path):
    if not PROGRAMS[name].installed():
        pytest.skip(f"{name} is not installed")
    trials = run_trials(name, charts_for(name, 0, COUNT), tmp_path)
    assert [trial.grade.wrong for trial in trials if trial.grade.wrong] == []
    assert sum(trial.whole for trial in trials) >= COUNT / 2
