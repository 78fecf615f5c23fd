import pytest
from msgspec.structs import replace

from qa_generation.computed.templates.shares import FAMILY
from storage.records.reading import Axis, Panel, Series
from tests.qa_generation.charts import AREA, questions
from tests.qa_generation.stating import check_amounts, check_keys, facts, names, reasons, winner

SHARES = {"Maps": 45.0, "News": 12.0, "Code": 40.0, "Mail": 3.0}


def pie(shares=SHARES):
    series = Series(None, "pie", None, tuple(shares.items()), boxes=(AREA,) * len(shares))
    return Panel(None, AREA, Axis(None, "category", tuple(shares)), Axis(None, "linear", ()), (series,))


@pytest.mark.parametrize("template", ["slice_share", "sum_of_slices"])
def test_shares_of_all_but_the_thinnest_slice(template):
    found = facts(FAMILY, template, pie())
    check_amounts(found, lambda fact: sum(SHARES[name] for name in names(fact)))
    assert {name for fact in found for name in names(fact)} == {"Maps", "News", "Code"}


@pytest.mark.parametrize("template", ["extreme_slice", "slice_rank"])
def test_slices_against_each_other(template):
    check_keys(facts(FAMILY, template, pie()), lambda fact: winner(fact, SHARES))
    assert facts(FAMILY, template, pie({"Maps": 34.0, "News": 33.5, "Code": 32.5})) == []


def test_a_pie_with_an_unread_slice_has_no_largest():
    assert facts(FAMILY, "extreme_slice", replace(pie(), complete=False)) == []


def test_a_tiny_pie_is_declined():
    assert reasons(FAMILY, replace(pie(), bbox=(0, 0, 20, 20))) == ["too_small"]


def test_a_pie_gets_questions_from_every_template_and_in_every_format():
    asked = questions(pie())
    assert {question.template for question in asked} == {template.name for template in FAMILY.templates}
    assert {question.format for question in asked} == {"choice", "true_false", "open"}
