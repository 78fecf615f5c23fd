"""The facts that a family states about a reading, and ways to hold them against plain data."""

import re
from random import Random

import pytest

from qa_generation.computed.families import Declined
from qa_generation.computed.view import scene_of
from tests.qa_generation.charts import graphic, reading


def topics(family, read, name="g"):
    return list(family.topics(scene_of([graphic(name)], {name: read})))


def stated(family, template, read, draws=60, name="g"):
    (state,) = [one.state for one in family.templates if one.name == template]
    views = [topic.view for topic in topics(family, read, name) if not isinstance(topic, Declined)]
    return [fact for view in views for seed in range(draws) if (fact := state(view, Random(seed)))]


def facts(family, template, panel, **settings):
    return stated(family, template, reading(panel), **settings)


def reasons(family, panel):
    return [topic.reason for topic in topics(family, reading(panel)) if isinstance(topic, Declined)]


def names(fact):
    return re.findall("“([^”]*)”", fact.question)


def says(fact, pattern):
    return re.search(pattern, fact.question) is not None


def check_amounts(found, truth):
    assert found
    for fact in found:
        assert fact.answer.value == pytest.approx(truth(fact)), fact.question


def check_keys(found, truth):
    assert found
    for fact in found:
        assert fact.answer.key == truth(fact), fact.question


def winner(fact, sizes):
    """The name that the question's words pick out: among those that it lists, or else among all."""
    listed = [name for name in sizes if re.search(rf"(“|= |, |and ){re.escape(name)}\b", fact.question)]
    falling = says(fact, r"\b(high|larg|tall|long)(er|est)\b")
    return sorted(listed or sizes, key=sizes.get, reverse=falling)[says(fact, "second-")]
