"""Draws charts at random and reads them back."""

import matplotlib.style
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.extractors.drawing import NAMES, chart, positions, read, values

STYLES = ["default", "classic", "ggplot", "seaborn-v0_8", "seaborn-v0_8-whitegrid", "bmh", "fivethirtyeight"]
LABELS = ["Adam", "SGD + momentum", "β = 0.9", "ResNet-50"]
TOLERANCE = 0.005
"""Of the axis range."""


def draw(seed):
    """The figure, its positions, and each name's values."""
    random = np.random.default_rng(seed)
    kind = random.choice(["line", "grouped", "stacked", "lying"])
    count, length = random.integers(1, 5), random.integers(3, 6)
    data = random.uniform(0.1, 1, (count, length)) * 10.0 ** random.integers(-7, 8)
    if kind != "stacked" and random.random() < 0.3:
        data -= data.mean()
    figure, axes = chart(size=(random.uniform(6, 9), random.uniform(3.5, 6)))
    slots, width = np.arange(length), 0.8 / count
    places = NAMES[:length]
    if kind == "line":
        places = np.cumsum(random.uniform(1, 3, length)) * 10.0 ** random.integers(-2, 4)
    for index, (label, row) in enumerate(zip(LABELS, data, strict=False)):
        if kind == "line":
            marker, dash = random.choice(["", *"os^vDx+*."]), random.choice(["-", "--", ":", "-."])
            axes.plot(places, row, marker=marker, linestyle=dash, color=f"C{index}", label=label)
        elif kind == "stacked":
            axes.bar(slots, row, bottom=data[:index].sum(axis=0), color=f"C{index}", label=label)
        else:
            bars = axes.barh if kind == "lying" else axes.bar
            bars(slots + (index - (count - 1) / 2) * width, row, width, color=f"C{index}", label=label)
    if kind != "line":
        (axes.set_yticks if kind == "lying" else axes.set_xticks)(slots, places)
    axes.set(xlabel="Across", ylabel="Up")
    axes.legend(**[{}, {"loc": "upper left", "bbox_to_anchor": (1, 1)}][random.integers(2)])
    span = np.ptp(axes.get_xlim() if kind == "lying" else axes.get_ylim())
    expected = {
        label: pytest.approx(row, abs=TOLERANCE * span) for label, row in zip(LABELS, data, strict=False)
    }
    return (
        figure,
        places if kind != "line" else pytest.approx(places, abs=TOLERANCE * np.ptp(places)),
        expected,
    )


@settings(derandomize=True, max_examples=20, deadline=None, database=None)
@given(seed=st.integers(0, 10**6), style=st.sampled_from(STYLES))
def test_random_chart_is_read_back(seed, style):
    with matplotlib.style.context(style):
        figure, places, expected = draw(seed)
        (panel,) = read(figure).panels
    assert {series.name: values(series) for series in panel.series} == expected
    assert all(positions(series) == places for series in panel.series)
    assert (panel.x.label, panel.y.label, panel.complete) == ("Across", "Up", True)
