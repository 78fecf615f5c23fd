import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from qa_generation.computed.templates import FAMILIES
from storage.records.ids import content_id
from tests.qa_generation.charts import FIGURE, SIZE, ask, ask_panel, bars, graphic, lines, reading


def openings(graphics, readings):
    """How the questions about each graphic refer to it."""
    found = {}
    for question in ask(FIGURE, graphics, readings, limit=30).questions:
        cited = {point.graphic_id for point in question.evidence.points}
        if len(cited) == 1:
            found.setdefault(cited.pop(), set()).add(re.search(r"\bthe [^,.]*", question.question)[0])
    return {name: opening for name, (opening,) in found.items()}


def row(names):
    return [graphic(name, column) for column, name in enumerate(names)]


def read(names, **titles):
    return {name: reading(replace(lines(), title=titles.get(name))) for name in names}


def test_a_lone_panel_is_the_chart():
    assert openings(row("a"), read("a")) == {"a": "the chart"}


def test_unique_titles_name_panels():
    named = openings(row("ab"), read("ab", a="Train", b="Test"))
    assert named == {"a": "the plot titled “Train”", "b": "the plot titled “Test”"}


def test_panels_with_one_title_are_named_by_place():
    named = openings(row("abc"), read("abc", a="Test", b="Test", c="Test"))
    assert named == {"a": "the leftmost plot", "b": "the middle plot", "c": "the rightmost plot"}


def test_a_title_that_may_head_a_column_is_not_used():
    graphics = [graphic(name, i % 2, i // 2) for i, name in enumerate("abcd")]
    named = openings(graphics, read("abcd", a="Train", b="Test"))
    assert named["b"] == "the right plot in the top row"
    assert named["c"] == "the left plot in the bottom row"


def test_a_title_that_an_unread_graphic_may_share_comes_with_a_place():
    assert openings(row("ab"), read("b", b="Test")) == {"b": "the rightmost plot (“Test”)"}


def test_places_are_counted_from_the_side_that_was_read():
    named = openings(row("abcd"), read("bcd"))
    assert named["c"] == "the second plot from the right"


def test_a_panel_between_unread_graphics_is_not_asked_about():
    asked = ask(FIGURE, row("abc"), read("b"))
    assert asked.questions == ()
    assert [(a.graphic_id, a.stage, a.reason) for a in asked.abstentions] == [
        ("b", "questions", "panel_not_named")
    ]


def test_a_subcaption_names_a_panel_between_unread_graphics():
    graphics = [graphic(name, column, subcaption=f"({name}) Run") for column, name in enumerate("abc")]
    assert openings(graphics, read("b")) == {"b": "the subfigure “(b) Run”"}


def test_the_only_panel_of_a_subfigure_that_was_read_whole_needs_no_place():
    tall = replace(graphic("a", subcaption="(a) Run"), box=(0, 0, 1200, 1800))
    whole = replace(reading(lines()), size=(SIZE[0], 2 * SIZE[1]))
    assert openings([tall, graphic("b", 1)], {"a": whole}) == {"a": "the subfigure “(a) Run”"}


def test_room_for_an_unread_panel_in_the_same_graphic_is_allowed_for():
    wide = replace(graphic("a"), box=(0, 0, 2400, 900))
    partial = replace(reading(lines(), status="partial"), size=(2 * SIZE[0], SIZE[1]))
    assert openings([wide], {"a": partial}) == {"a": "the leftmost plot"}


@pytest.mark.parametrize(
    ("reason", "name"), [("unexplained_ink", "the chart"), ("unread_panel", "the top plot")]
)
def test_room_for_a_tall_legend_gives_a_lone_plot_no_place(reason, name):
    tall = replace(graphic("a"), box=(0, 0, 1200, 1350))
    partial = replace(reading(lines(), status="partial"), reason=reason, size=(SIZE[0], 1.5 * SIZE[1]))
    assert openings([tall], {"a": partial}) == {"a": name}


def test_room_for_a_tall_legend_gives_the_only_plot_of_a_subfigure_no_place():
    tall = replace(graphic("a", subcaption="(a) Run"), box=(0, 0, 1200, 1350))
    partial = replace(
        reading(lines(), status="partial"), reason="unexplained_ink", size=(SIZE[0], 1.5 * SIZE[1])
    )
    assert openings([tall, graphic("b", 1)], {"a": partial}) == {"a": "the subfigure “(a) Run”"}


def test_a_small_panel_beside_a_tall_one_is_not_in_its_row():
    small = replace(graphic("b"), box=(1200, 0, 2400, 300))
    assert openings([graphic("a"), small], read("ab")) == {"a": "the leftmost plot"}


def test_the_limit_is_shared_among_panels_and_those_left_out_say_so():
    asked = ask(FIGURE, row("abc"), read("abc"), limit=2)
    asked_about = {point.graphic_id for question in asked.questions for point in question.evidence.points}
    (left_out,) = asked.abstentions
    assert len(asked.questions) == len(asked_about) == 2
    assert (left_out.reason, {left_out.graphic_id}) == ("question_limit", set("abc") - asked_about)


def test_a_higher_limit_keeps_the_earlier_questions():
    assert ask_panel(bars(), limit=12).questions[:5] == ask_panel(bars(), limit=5).questions


def test_a_negative_limit_is_refused():
    with pytest.raises(ValueError, match="cannot be negative"):
        ask_panel(bars(), limit=-1)


@pytest.mark.parametrize(
    ("figure", "shown", "reason"),
    [(FIGURE, graphic(scale=0.2), "too_small"), (replace(FIGURE, image_path=None), graphic(), "no_image")],
)
def test_a_panel_that_cannot_be_seen_gives_a_reason(figure, shown, reason):
    asked = ask(figure, [shown], read("g"))
    assert (asked.questions, [abstention.reason for abstention in asked.abstentions]) == ((), [reason])


def test_ids_come_from_the_figure_wording_options_and_key():
    asked = ask_panel(lines(), limit=99).questions
    assert len({question.question_id for question in asked}) == len(asked) > 12
    for q in asked:
        assert q.question_id == q.family_id == content_id("fig", None, q.question, q.options, q.answer)


def test_the_seed_changes_the_questions():
    assert ask_panel(lines(), seed=1) != ask_panel(lines(), seed=2)


def test_another_process_asks_the_same_questions():
    code = "from tests.qa_generation.charts import *; print(ascii(ask_panel(bars())))"
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    root = Path(__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=root, env=environment, text=True)
    assert printed.strip() == ascii(ask_panel(bars()))


def test_no_two_templates_share_a_name():
    names = [template.name for family in FAMILIES for template in family.templates]
    assert len(set(names)) == len(names)
