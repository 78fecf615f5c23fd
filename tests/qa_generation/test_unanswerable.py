import re
from functools import cache
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from qa_generation import Vocabulary, vocabulary_of
from qa_generation.computed.decoys import foreign_to, with_decoy
from qa_generation.computed.facts import Amount, Fact, Pick
from qa_generation.computed.view import scene_of
from qa_generation.computed.view.plots import plots_of
from storage.records.questions import UNDETERMINED
from tests.qa_generation.charts import (
    CATEGORIES,
    CURVES,
    DECADES,
    FIGURE,
    ask,
    bars,
    changed,
    graphic,
    lines,
    reading,
)

PAPER = Vocabulary(series=("Ash", "Ash (large)", "Willow"), categories=("Maps", "Poems"))


def bounded(panel):
    return replace(panel, x=replace(panel.x, limits=(0, 52)))


def asked(panel, seeds=3, figure=FIGURE, status="read"):
    readings = {"g": reading(panel, status=status)}
    return [
        question
        for seed in range(seeds)
        for question in ask(figure, [graphic()], readings, seed=seed, limit=20, vocabulary=PAPER).questions
    ]


def strangers(question):
    names = set(re.findall("“([^”]*)”", question.question)) - {*CURVES, *CATEGORIES}
    return names | {
        int(x) for x in re.findall(r"Epoch\W+(\d+)", question.question, re.IGNORECASE) if int(x) > 40
    }


@cache
def draw(seeds):
    return [*asked(bounded(lines()), seeds), *asked(bars(), seeds)]


@pytest.fixture(params=[8, pytest.param(30, marks=pytest.mark.slow)])
def drawn(request):
    return draw(request.param)


def test_a_question_is_unanswerable_exactly_when_it_names_what_the_figure_lacks(drawn):
    for question in drawn:
        assert bool(strangers(question)) == (not question.answerable) == (question.answer == UNDETERMINED)
    assert set().union(*map(strangers, drawn)) - {70, 80} == {"Willow", "Poems"}


def past_the_axis(panel, names=("Birch",), answer=None):
    """The places that a question on the named series at the last tick is moved to."""
    scene = scene_of([graphic()], {"g": reading(bounded(panel))})
    cited = tuple(scene.panels[0].cite(name, 40.0, 85.0, (0, 0, 1, 1)) for name in names)
    answer = answer or Amount(85.0, plots_of(scene.panels[0])[0].gauge)
    fact = Fact("what is it at Epoch = 40", "at Epoch = 40 it is", answer, "value", cited)
    decoyed = (with_decoy(fact, scene, Vocabulary(), Random(seed)) for seed in range(8))
    return set().union(*(strangers(one) for one in decoyed if one))


def test_a_value_is_asked_for_two_or_three_ticks_past_the_axis():
    assert past_the_axis(lines()) == {70, 80}


@pytest.mark.parametrize(
    "values",
    [(10, 35, 60, 69, 70), (4, 5, 4, 5, 4), (10, 30, 50, 70, 90)],
    ids=["levelled off", "flat and wavering", "straight"],
)
def test_nothing_is_asked_past_the_end_of_a_curve_that_a_person_would_extend(values):
    panel = lines(CURVES | {"Ash": values})
    assert past_the_axis(replace(panel, y=replace(panel.y, limits=(0, 100)))) == set()


def test_no_series_are_compared_past_the_end_of_the_axis():
    assert past_the_axis(lines(), names=("Ash", "Birch")) == set()
    assert past_the_axis(lines(), answer=Pick("rises", ("rises", "falls"))) == set()


def test_every_choice_has_four_options(drawn):
    assert {len(set(question.options)) for question in drawn if question.format == "choice"} == {4}


def test_unanswerable_questions_come_in_every_format(drawn):
    assert {q.format for q in drawn if not q.answerable} == {"choice", "true_false", "open"}


@pytest.mark.slow
def test_cannot_be_determined_is_the_key_as_often_as_another_option():
    offered = [question for question in draw(30) if UNDETERMINED in question.options]
    edge = np.mean([(q.answer == UNDETERMINED) - 1 / len(q.options) for q in offered])
    assert len(offered) > 150
    assert edge == pytest.approx(0, abs=0.07)


@pytest.mark.parametrize(
    "doubt",
    [
        {"panel": lines(), "status": "partial"},
        {"panel": changed(lines(), 0, name=None)},
        {"panel": lines(), "figure": replace(FIGURE, caption="Trees, with willows in grey.")},
    ],
    ids=["part unread", "a series unnamed", "in the caption"],
)
def test_a_name_that_the_figure_may_show_is_no_decoy(doubt):
    assert [question for question in asked(**doubt) if not question.answerable] == []


@pytest.mark.parametrize(("name", "foreign"), [("Ash", ("Willow",)), (None, ())])
def test_the_only_series_of_another_panel_may_bear_any_name(name, foreign):
    lone = changed(lines({"Ash": CURVES["Ash"]}), 0, name=name)
    scene = scene_of([graphic("a"), graphic("b", 1)], {"a": reading(lines()), "b": reading(lone)})
    assert foreign_to(scene, "", PAPER).series == foreign


@pytest.mark.slow
def test_the_authors_method_is_the_key_no_more_often_than_its_rivals():
    data = {
        "Ours": (95, 90, 92, 96, 94),
        "Elm": (20, 70, 45, 5, 30),
        "Yew": (70, 20, 5, 45, 55),
        "Oak": (45, 45, 70, 70, 5),
    }
    offered = [q for q in asked(bars(data), 40) if "Ours" in q.options and q.answerable]
    assert len(offered) > 40
    assert np.mean([(q.answer == "Ours") - 1 / len(q.options) for q in offered]) < 0.15


@pytest.mark.parametrize(
    "panel",
    [
        changed(lines(), 0, dashed=True),
        lines(CURVES | {"Ash": (10, 30, 50, 70, 90)}),
        lines(CURVES | {"Ash": (50, 50, 50, 50, 50)}),
        lines(CURVES | {"Ash": DECADES}, ticks=DECADES, scale="log"),
        changed(bars(), 0, name="Ideal speedup"),
    ],
    ids=["dashed", "straight", "level", "straight on a log axis", "named so"],
)
def test_name_of_a_coloured_reference_line_is_never_swapped_in(panel):
    assert vocabulary_of([reading(panel)]).series == ("Birch", "Cedar")


def test_a_name_with_a_number_that_the_figure_has_is_no_decoy():
    scene = scene_of([graphic()], {"g": reading(changed(lines(), 0, name="q16"))})
    assert foreign_to(scene, "", Vocabulary(series=("T16", "T32"))).series == ("T32",)


@pytest.mark.parametrize(("rival_top", "swapped"), [(70, True), (100, False)])
def test_a_bound_that_every_series_reaches_is_not_asked_of_an_absent_one(rival_top, swapped):
    panel = lines({"Ash": (0, 70, 90, 100, 100), "Birch": (0, 10, 20, 50, rival_top)})
    scene = scene_of([graphic()], {"g": reading(panel)})
    top = scene.panels[0].cite("Ash", 30.0, 100.0, (0, 0, 1, 1))
    fact = Fact(
        "what is the top of “Ash”", "the top of “Ash” is", Pick("100", ("100", "50")), "series_max", (top,)
    )
    assert (with_decoy(fact, scene, PAPER, Random(0)) is not None) == swapped
