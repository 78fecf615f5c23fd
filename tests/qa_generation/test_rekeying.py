import re
from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from qa_generation.rekeying import Rekeyer
from tests.qa_generation import by_hand
from tests.qa_generation.charts import (
    CATEGORIES,
    CURVES,
    FIGURE,
    PERCENT,
    ask,
    ask_panel,
    bars,
    changed,
    graphic,
    lines,
    random_panel,
    reading,
)
from tests.qa_generation.test_flow import DIAMOND, chart


def on(panel):
    return Rekeyer([graphic()], {"g": reading(panel)})


def swapped(text, one="Ash", other="Birch"):
    return re.sub(rf"{one}|{other}", lambda found: other if found[0] == one else one, text)


@pytest.mark.parametrize("panels", [4, pytest.param(60, marks=pytest.mark.slow)])
def test_renaming_the_picture_and_the_question_alike_renames_the_key(panels):
    outcomes = Counter()
    for seed in range(panels):
        panel = random_panel(Random(seed))
        twin = on(replace(panel, series=tuple(replace(s, name=swapped(s.name)) for s in panel.series[::-1])))
        for one in ask_panel(panel, seed=seed).questions:
            key = twin.key(
                replace(one, question=swapped(one.question), options=tuple(map(swapped, one.options)))
            )
            assert key is None or (key.answer, key.tolerance) == (swapped(one.answer), one.tolerance), one
            outcomes[one.answerable, key is not None] += 1
    assert outcomes[True, True] > 0.9 * (outcomes[True, True] + outcomes[True, False]) > 0


@pytest.mark.parametrize("charts", [3, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize("edit", ["names", "scale", "values"])
def test_keys_on_another_picture_agree_with_its_table(edit, charts):
    changes = 0
    for seed in range(charts):
        rng = Random(seed)
        data = {name: [rng.uniform(5, 95) for _ in CATEGORIES] for name in ("Ash", "Birch", "Cedar", "Elm")}
        factor = 0.5 if edit == "scale" else 1
        other = {
            "names": {swapped(name): values for name, values in data.items()},
            "scale": {name: [value * factor for value in values] for name, values in data.items()},
            "values": {name: rng.sample(values, len(values)) for name, values in data.items()},
        }[edit]
        twin = on(bars(other, ticks=tuple(tick * factor for tick in PERCENT)))
        table = {name: dict(zip(CATEGORIES, values, strict=True)) for name, values in other.items()}
        for one in ask_panel(bars(data), seed=seed, limit=30).questions:
            if one.template in by_hand.TEMPLATES and (key := twin.key(one)):
                by_hand.check_key(one, key.answer, key.tolerance, table)
                changes += key.changes(one)
    assert changes >= charts


def test_arrows_are_followed_to_the_boxes_that_now_hold_the_names():
    twin = Rekeyer([graphic()], {"g": chart(DIAMOND, texts={"Ash": "Elm", "Elm": "Ash"})})
    arrows, changes = {(swapped(a, "Ash", "Elm"), swapped(b, "Ash", "Elm")) for a, b in DIAMOND}, 0
    for seed in range(2):
        for one in ask(FIGURE, [graphic()], {"g": chart(DIAMOND)}, seed=seed, limit=60).questions:
            if one.template == "next_node" and (key := twin.key(one)):
                start, *claimed = re.findall("“([^”]*)”", one.question)
                after = {end for source, end in arrows if source == start}
                if claimed:
                    assert key.answer == str(claimed[0] in after)
                else:
                    assert after & set(one.options or after) == {key.answer}
                changes += key.changes(one)
    assert changes


def value_question(form, **fields):
    words = "the Score of “Ash” at Epoch = 20"
    text = f"In the chart, roughly what is {words}?"
    if claim := fields.pop("claim", None):
        text = f"True or false: in the chart, {words} is {claim}."
    base = ask_panel(lines()).questions[0]
    return replace(base, template="value_at", format=form, question=text, **{"options": ()} | fields)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"options": ("60", "70", "80", "90")}, "90"),
        ({"options": ("50", "60", "70", "80")}, None),
        ({"options": ("64", "74", "84", "94")}, None),
        ({"options": ("70", "80", "90", "95")}, None),
        ({"claim": "between 85 and 95"}, "True"),
        ({"claim": "between 60 and 70"}, "False"),
        ({"claim": "between 81 and 91"}, None),
        ({"claim": "between 78 and 88"}, None),
    ],
)
def test_a_value_of_90_gives_no_key_in_a_close_call_or_outside_the_options(fields, expected):
    key = on(lines()).key(value_question("choice" if "options" in fields else "true_false", **fields))
    assert (key and key.answer) == expected


def test_a_mark_that_cannot_be_seen_gives_no_key():
    question = value_question("open", answer="30", tolerance=4.0)
    assert on(lines()).key(question).answer == "90"
    assert on(changed(lines(), 0, hidden=(2,))).key(question) is None
    assert on(lines(CURVES | {"Birch": (50, 15, 90, 45, 85)})).key(question) is None


def test_an_open_key_changes_only_if_no_answer_fits_both():
    key = on(lines()).key(value_question("open"))
    near, far = (value_question("open", answer=answer, tolerance=4.0) for answer in ("84", "78"))
    assert (key.keeps(near), key.changes(near), key.changes(far)) == (False, False, True)
