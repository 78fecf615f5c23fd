"""Figures from Hong, Seto, Fan and Maciejewski, "Do LLMs Have Visualization Literacy?" (2025).

`published.csv` has the accuracies of its Tables 2 and 6, by item. Those of people are from Lee, Kim and Kwon's VLAT
(2017), as Table 2 gives them. Table 6 calls experiment 2 "Experiment 1, without visualization", and has 40 items.
"""

import csv
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

from chartmine.literacy.analysis.trials import (
    ANONYMOUS,
    ANONYMOUS_NO_CHART,
    CHART,
    NO_CHART,
    OPEN,
    OPEN_NO_CHART,
)
from chartmine.literacy.experiments import Experiment
from chartmine.literacy.items import Item

CREDIT = (
    'The figures for GPT-4 and Gemini are from Hong et al., "Do LLMs Have Visualization Literacy?" (2025), and '
    "those for people from Lee et al., VLAT (2017), as that paper gives them. They were measured on other data "
    "and wording, and people could omit an item, so they are a guide and not a control."
)
PEOPLE, GPT_4, GEMINI = EXAMINEES = ("People", "GPT-4", "Gemini")
_COLUMNS = {
    CHART: {PEOPLE: "people", GPT_4: "gpt4", GEMINI: "gemini"},
    NO_CHART: {GPT_4: "gpt4_no_chart", GEMINI: "gemini_no_chart"},
    ANONYMOUS: {GPT_4: "gpt4_anonymous", GEMINI: "gemini_anonymous"},
    ANONYMOUS_NO_CHART: {GPT_4: "gpt4_anonymous_no_chart", GEMINI: "gemini_anonymous_no_chart"},
}

# Section 4.3.1.
_WORDS = {OPEN: {GPT_4: 0.3827, GEMINI: 0.3239}, OPEN_NO_CHART: {GPT_4: 0.2833, GEMINI: 0.2973}}
RELATIVE_ERROR = 1.44
ERRORS = {"random": 348 / 25_440, "vague": 2_888 / 25_440, "unknown": 1_268 / 25_440, "prompt": 875 / 25_440}
"""Like the mean relative error, of both models in experiments 3 and 4 together."""

# Section 5.
SECONDS = {GPT_4: 14.48, GEMINI: 3.01}
SECONDS_FOR_PEOPLE = 25
DOLLARS_A_TEST = {PEOPLE: 1.80, GPT_4: 0.53}
OUTLIER_SECONDS = 100


@cache
def _rows() -> dict[int, dict[str, str]]:
    lines = Path(__file__).with_suffix(".csv").read_text().splitlines()
    return {int(row["item"]): row for row in csv.DictReader(lines)}


def accuracy(experiment: Experiment, items: Sequence[Item]) -> dict[str, float]:
    """The mean over the items, for each examinee of whom the paper gives them all."""
    columns = _COLUMNS.get(experiment, {})
    cells = {name: [_rows()[item.number][column] for item in items] for name, column in columns.items()}
    return {name: fmean(map(float, own)) for name, own in cells.items() if all(own)}


def accuracy_in_words(experiment: Experiment) -> dict[str, float]:
    """Without options, on the 30 items whose key is no number."""
    return _WORDS.get(experiment, {})
