"""Keys survive the three formats, and the form does not give them away. `series/` checks each template's facts."""

import re
from collections import Counter, defaultdict
from functools import cache
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from qa_generation import for_paper
from qa_generation.computed.numbers import Gauge
from storage.records.questions import UNDETERMINED
from tests.qa_generation.charts import SCALE, ask_panel, place, random_panel

# Panels: with these, a share of the questions is known to within about 1.5 points.
MANY = 250
NUMBER = r"-?[\d.]+(?:e-?\d+)?"


@cache
def draw(count):
    panels = [random_panel(Random(seed)) for seed in range(count)]
    asked = [(p, q) for seed, p in enumerate(panels) for q in ask_panel(p, seed=seed, limit=20).questions]
    return [
        (p, replace(q, options=tuple(o for o in q.options if o != UNDETERMINED)))
        for p, q in asked
        if q.answerable
    ]


@pytest.fixture(params=[20, pytest.param(MANY, marks=pytest.mark.slow)])
def drawn(request):
    return draw(request.param)


def series_named(panel, name):
    return next(series for series in panel.series if series.name == name)


def value_in(panel, name, x):
    points = dict(series_named(panel, name).points)
    if x in points:
        return points[x]
    log = panel.y.scale == "log"
    drawn = float(np.interp(x, list(points), [np.log10(y) if log else y for y in points.values()]))
    return 10**drawn if log else drawn


def recompute(panel, question):
    """For one template whose answer is a number, and one whose answer is a name."""
    points = question.evidence.points
    if question.template == "value_at":
        return value_in(panel, points[0].series, points[0].x)
    top = re.search(r"(high|larg)(er|est)", question.question)
    best = (max if top else min)(points, key=lambda point: point.y)
    return best.series if points[0].series != points[1].series else best.x


def value_axis(panel):
    return panel.x if panel.series[0].lying else panel.y


def claimed(panel, question, truth):
    """Whether a true/false question's statement holds."""
    text = question.question
    if isinstance(truth, float):
        low, high = map(float, re.search(rf"is between ({NUMBER}) and ({NUMBER})\.$", text).groups())
        scaled = np.log10 if value_axis(panel).scale == "log" else float
        assert (
            np.abs([scaled(truth) - scaled(end) for end in (low, high)]).min()
            > (scaled(high) - scaled(low)) / 5
        ), "too close to call"
        return low < truth < high
    return re.search(r", “([^”]*)” (?:has|shows) ", text)[1] == truth


def test_evidence_is_the_plotted_data_at_its_place_in_the_image(drawn):
    for panel, question in drawn:
        for point in question.evidence.points:
            assert point.y == pytest.approx(value_in(panel, point.series, point.x))
            left, top, right, bottom = (edge / SCALE for edge in point.box)
            series = series_named(panel, point.series)
            if series.mark == "bar":
                index = [x for x, _ in series.points].index(point.x)
                assert (left, top, right, bottom) == pytest.approx(series.boxes[index], abs=0.5)
            else:
                assert left < place(panel.x, point.x) < right
                assert top < place(panel.y, point.y) < bottom


def test_keys_follow_from_the_evidence(drawn):
    for panel, question in drawn:
        if question.template not in ("value_at", "best_of_few"):
            continue
        truth = recompute(panel, question)
        if question.format == "true_false":
            assert question.answer == str(claimed(panel, question, truth)), question
        elif isinstance(truth, str):
            assert question.answer == truth, question
        elif question.format == "open":
            assert abs(float(question.answer) - truth) <= question.tolerance / 3, question
        else:
            near, next_near = sorted(question.options, key=lambda option: abs(float(option) - truth))[:2]
            assert question.answer == near, question
            assert abs(float(next_near) - truth) > 4 * abs(float(near) - truth), question


def test_options_are_distinct_and_hold_the_key(drawn):
    for _, question in drawn:
        if question.format == "choice":
            assert 3 <= len(set(question.options)) == len(question.options) <= 4
            assert question.answer in question.options
        else:
            assert question.options == ()


def test_numeric_options_have_equally_many_decimals(drawn):
    numeric = [q.options for p, q in drawn if q.template == "value_at" and q.options and p.y.scale != "log"]
    assert {len({len(option.partition(".")[2]) for option in options}) for options in numeric} == {1}
    assert Gauge(0, 2, 0.02).write_alike([-0.0, 0.93, 1]) == ("0.00", "0.93", "1.00")


def test_formats_come_five_to_four_to_one(drawn):
    kept = for_paper([[question] for _, question in drawn], (5, 4, 1), len(drawn))
    shares = {form: count / len(kept) for form, count in Counter(q.format for q in kept).items()}
    assert len(kept) > 0.6 * len(drawn)
    assert shares == pytest.approx({"choice": 0.5, "true_false": 0.4, "open": 0.1}, abs=0.01)


@pytest.mark.slow
def test_true_is_as_likely_as_false():
    truths = [question.answer == "True" for _, question in draw(MANY) if question.format == "true_false"]
    assert np.mean(truths) == pytest.approx(0.5, abs=0.04)


@pytest.mark.slow
def test_place_length_and_numeric_rank_do_not_give_the_key_away():
    edges = defaultdict(list)
    for _, question in draw(MANY):
        options = question.options
        orders = {"place": options, "length": sorted(options, key=len)}
        if all(re.fullmatch(NUMBER, option) for option in options):
            orders["rank"] = sorted(options, key=float)
        for name, order in orders.items():
            for index, option in enumerate(order):
                edges[name, index].append((option == question.answer) - 1 / len(options))
    assert len(edges) == 12
    assert {guess: np.mean(edge) for guess, edge in edges.items() if np.mean(edge) > 0.05} == {}
