"""Keys are worked out again from the evidence and the plain data, with none of the product's code."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from qa_generation.computed.templates.series import FAMILY
from storage.records.questions import UNDETERMINED
from tests.qa_generation.charts import SCALE, ask_panel, place, random_panel

NUMBER = r"-?[\d.]+(?:e-?\d+)?"


@pytest.fixture(scope="module")
def drawn():
    panels = [random_panel(Random(seed)) for seed in range(250)]
    asked = [(p, q) for seed, p in enumerate(panels) for q in ask_panel(p, seed=seed, limit=99).questions]
    return [
        (p, replace(q, options=tuple(o for o in q.options if o != UNDETERMINED)))
        for p, q in asked
        if q.answerable
    ]


def series_named(panel, name):
    return next(series for series in panel.series if series.name == name)


def value_in(panel, name, x):
    points = dict(series_named(panel, name).points)
    return points[x] if x in points else float(np.interp(x, list(points), list(points.values())))


def label(point, points):
    if len({other.series for other in points}) > 1:
        return point.series
    return point.x if isinstance(point.x, str) else f"{point.x:g}"


def recompute(panel, question):
    operation, _, argument = question.evidence.operation.rstrip(")").partition("(")
    points, text = question.evidence.points, question.question
    ys = [point.y for point in points]
    rising = [label(point, points) for point in sorted(points, key=lambda point: point.y)]
    own = [y for _, y in series_named(panel, points[0].series).points]
    # The direction comes from the words, so that a question which says the opposite of its key fails.
    said = re.search(r"(high|larg|low|small)(er|est)|greater|less", text)
    top = bool(said) and said[0].startswith(("high", "larg", "greater"))
    rivals = sorted(points[:-1], key=lambda point: point.y, reverse=top)
    answers = {
        "value": lambda: ys[0],
        "sum": lambda: sum(value_in(panel, series.name, points[0].x) for series in panel.series),
        "difference": lambda: abs(ys[0] - ys[1]),
        "series": lambda: max(own) if top else min(own),
        "argmax": lambda: rising[-1 if top else 0],
        "nearest": lambda: label(
            min(
                points,
                key=lambda p: abs(place(value_axis(panel), p.y) - place(value_axis(panel), float(argument))),
            ),
            points,
        ),
        "sort": lambda: "; ".join(rising[::-1] if top else rising),
        "count": lambda: str(len(panel.series)),
        "count_beyond": lambda: str(sum((y > float(argument)) == top for y in ys)),
        "value_of": lambda: value_in(panel, rivals[0].series, points[-1].x),
        "argmax_change": lambda: (
            max(zip(points[::2], ys[1::2], strict=True), key=lambda p: abs(p[0].y - p[1]))[0].series
        ),
        "directions": lambda: course(panel, points),
    }
    group = re.sub(r"^(series|sort|value_of)_.*", r"\1", operation).replace("argmin", "argmax")
    return answers[re.sub("_(above|below)", "_beyond", group)]()


def value_axis(panel):
    return panel.x if panel.series[0].lying else panel.y


def course(panel, points):
    """Every move of more than 2% of the axis, along the whole stretch."""
    start, end = points[0], points[-1]
    inner = [y for x, y in series_named(panel, start.series).points if start.x < x < end.x]
    legs = []
    for a, b in pairwise(-place(panel.y, y) for y in (start.y, *inner, end.y)):
        if legs and (legs[-1] > 0) == (b > a):
            legs[-1] += b - a
        else:
            legs.append(b - a)
    moves = ["rises" if leg > 0 else "falls" for leg in legs if abs(leg) > 0.02 * 240]
    moves = [move for move, previous in zip(moves, [None, *moves], strict=False) if move != previous]
    return ", then ".join(moves) if len(moves) > 1 else f"only {moves[0]}"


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
    patterns = (
        r"exactly (\d+) ",
        r"is: (.*)\.$",
        r" (only \w+|\w+, then \w+)\.$",
        r"[,:] (?:“([^”]*)”|Epoch = (\d+)) (?:has|shows|is the) ",
    )
    match = next(match for pattern in patterns if (match := re.search(pattern, text)))
    return match[match.lastindex] == truth


def test_every_template_is_asked_in_choice_and_true_false_form(drawn):
    seen = {(question.template, question.format) for _, question in drawn}
    assert seen >= {
        (template.name, form) for template in FAMILY.templates for form in ("choice", "true_false")
    }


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


def test_a_look_up_names_the_series_and_position_of_its_evidence(drawn):
    for _, question in drawn:
        if question.template == "value_at":
            (point,) = question.evidence.points
            where = f"for “{point.x}”" if isinstance(point.x, str) else f"at Epoch = {point.x:g}"
            assert f"“{point.series}”" in question.question
            assert where in question.question


def test_options_are_distinct_and_hold_the_key(drawn):
    for _, question in drawn:
        if question.format == "choice":
            assert 2 <= len(set(question.options)) == len(question.options) <= 4
            assert question.answer in question.options
        else:
            assert question.options == ()


def test_formats_come_five_to_four_to_one(drawn):
    shares = {form: count / len(drawn) for form, count in Counter(q.format for _, q in drawn).items()}
    assert shares == pytest.approx({"choice": 0.5, "true_false": 0.4, "open": 0.1}, abs=0.04)


def test_true_is_as_likely_as_false(drawn):
    truths = [question.answer == "True" for _, question in drawn if question.format == "true_false"]
    assert np.mean(truths) == pytest.approx(0.5, abs=0.04)


def test_place_length_and_numeric_rank_do_not_give_the_key_away(drawn):
    edges = defaultdict(list)
    for _, question in drawn:
        options = question.options
        orders = {"place": options, "length": sorted(options, key=len)}
        if all(re.fullmatch(NUMBER, option) for option in options):
            orders["rank"] = sorted(options, key=float)
        for name, order in orders.items():
            for index, option in enumerate(order):
                edges[name, index].append((option == question.answer) - 1 / len(options))
    assert len(edges) == 12
    assert {guess: np.mean(edge) for guess, edge in edges.items() if np.mean(edge) > 0.05} == {}
