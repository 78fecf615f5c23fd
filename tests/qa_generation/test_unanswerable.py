import re
from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace

from qa_generation import Vocabulary, vocabulary_of
from qa_generation.computed.decoys import foreign_to
from qa_generation.computed.view import scene_of
from storage.records.questions import UNDETERMINED
from tests.qa_generation.charts import CATEGORIES, CURVES, FIGURE, ask, bars, changed, graphic, lines, reading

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
    assert set().union(*map(strangers, drawn)) == {"Willow", "Poems", 70, 80}


def test_nothing_is_asked_past_the_end_of_a_curve_that_has_levelled_off():
    found = asked(bounded(lines(CURVES | {"Ash": (10, 35, 60, 69, 70)})), 8)
    assert set().union(*map(strangers, found)) == {"Willow"}


def test_nothing_is_asked_past_the_end_of_a_flat_curve_that_wavers():
    panel = bounded(lines(CURVES | {"Ash": (4, 5, 4, 5, 4)}))
    found = asked(replace(panel, y=replace(panel.y, limits=(0, 100))), 8)
    assert set().union(*map(strangers, found)) == {"Willow"}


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


def test_name_of_a_reference_line_is_never_swapped_in():
    panel = changed(lines(), 0, name="Ideal", dashed=True, color="#000000")
    assert set(vocabulary_of([reading(changed(panel, 1, dashed=True))]).series) == set(list(CURVES)[1:])
