from collections import Counter
from itertools import combinations, pairwise, permutations
from random import Random

import pytest
from msgspec.structs import replace

from qa_generation import vocabulary_of
from qa_generation.computed.templates.flow import FAMILY
from storage.records.reading import Edge, Graph, Group, Node, Reading
from tests.qa_generation.charts import FIGURE, SIZE, ask, graphic
from tests.qa_generation.stating import names, says, stated, topics

TREES = ("Ash", "Birch", "Cedar", "Elm", "Fir", "Oak", "Pine", "Yew")
DIAMOND = [
    ("Ash", "Birch"),
    ("Ash", "Cedar"),
    ("Birch", "Elm"),
    ("Cedar", "Elm"),
    ("Elm", "Fir"),
    ("Oak", "Fir"),
]
GROUPS = (Group("west", "West", (0, 0, 148, 100)), Group("east", "East", (152, 0, 300, 100)))


def label(arrow):
    return f"case {TREES.index(arrow[0])}{TREES.index(arrow[1])}"


def chart(arrows, *, extra=(), unsure=(), texts=None):
    """In a row, with the first three in one group and the next three in another."""
    nodes = tuple(
        Node(
            name,
            (texts or {}).get(name, name),
            (50 * i + 5, 30, 50 * i + 45, 50),
            ("west", "east", None)[i // 3],
            name not in unsure,
        )
        for i, name in enumerate(TREES)
    )
    edges = (*(Edge(*arrow, label(arrow)) for arrow in arrows), *extra)
    return Reading("read", graph=Graph(nodes, edges, GROUPS), size=SIZE)


def random_arrows(seed):
    rng = Random(seed)
    order = rng.sample(TREES, len(TREES))
    return rng.sample(list(permutations(order, 2) if seed % 2 else combinations(order, 2)), 10)


def walked(arrows, start, steps):
    here = {start}
    for _ in range(steps):
        here = {b for a, b in arrows if a in here}
    return here


def reached(arrows, start):
    return set().union(*(walked(arrows, start, steps) for steps in range(1, len(TREES) + 1)))


def facing(fact, arrows, backwards):
    return [(b, a) for a, b in arrows] if says(fact, backwards) else arrows


def meeting(fact, arrows):
    one, other = ({start} | reached(arrows, start) for start in walked(arrows, names(fact)[0], 1))
    return {b for a, b in arrows if a in one ^ other and b in one & other}


def fewest_stops(fact, arrows):
    start, end = names(fact)
    return {str(next(steps for steps in range(len(TREES)) if end in walked(arrows, start, steps)) - 1)}


def open_routes(fact, arrows):
    start, end = names(fact)
    return {f"{a} → {b}" for a, b in arrows if set(pairwise((start, a, b, end))) <= set(arrows)}


UPSTREAM = "reach “|from it"
RIGHT = {
    "next_node": lambda f, arrows: walked(arrows, names(f)[0], 1),
    "input_node": lambda f, arrows: {a for a, b in arrows if b == names(f)[0]},
    "count_neighbours": lambda f, arrows: {
        str(len(walked(facing(f, arrows, "into|arrow to"), names(f)[0], 1)))
    },
    "end_node": lambda f, arrows: set(TREES) - {a for a, _ in facing(f, arrows, "pointing to")},
    "two_steps_on": lambda f, arrows: walked(facing(f, arrows, "leads to|backwards"), names(f)[0], 2),
    "node_between": lambda f, arrows: {
        n for n in TREES if {(names(f)[0], n), (n, names(f)[1])} <= set(arrows)
    },
    "route_length": fewest_stops,
    "route_taken": open_routes,
    "branch_target": lambda f, arrows: {b for a, b in arrows if {a, label((a, b))} == set(names(f))},
    "branch_label": lambda f, arrows: {label(arrow) for arrow in arrows if list(arrow) == names(f)},
    "rejoin": meeting,
    "reachable": lambda f, arrows: reached(facing(f, arrows, UPSTREAM), names(f)[0]),
    "unreachable": lambda f, arrows: set(TREES) - reached(facing(f, arrows, UPSTREAM), names(f)[0]),
    "on_loop": lambda f, arrows: {name for name in TREES if name in reached(arrows, name)},
    "group_of": lambda f, arrows: {("West", "East")[TREES.index(names(f)[0]) // 3]},
    "group_member": lambda f, arrows: set(TREES[:3] if names(f) == ["West"] else TREES[3:6]),
}
TEMPLATES = [template.name for template in FAMILY.templates]


def check(template, found, arrows):
    for fact in found:
        right, pick = RIGHT[template](fact, arrows), fact.answer
        assert right & set(pick.candidates) == {pick.key}, (fact.question, arrows)
        assert right == {pick.key} or not pick.open_ended, (fact.question, arrows)
    return len(found)


@pytest.mark.parametrize("template", TEMPLATES)
def test_the_key_and_no_other_option_is_right(template):
    graphs = [DIAMOND, *map(random_arrows, range(16))]
    assert sum(check(template, stated(FAMILY, template, chart(g), 10), g) for g in graphs) >= 5


@pytest.mark.parametrize("template", TEMPLATES)
def test_an_arrow_that_the_reader_missed_makes_no_key_wrong(template):
    checked = 0
    for arrows in ([("Pine", "Yew"), *DIAMOND], *map(random_arrows, range(40))):
        missed, *listed = arrows
        checked += check(template, stated(FAMILY, template, chart(listed, unsure=missed), 6), arrows)
    assert checked


def everything(read):
    return [fact for template in TEMPLATES for fact in stated(FAMILY, template, read, 30)]


def subjects(read):
    return {
        names(fact)[0] for template in ("next_node", "input_node") for fact in stated(FAMILY, template, read)
    }


@pytest.mark.parametrize(
    ("doubt", "doubted"),
    [
        ({"unsure": ["Elm"]}, {"Elm"}),
        ({"extra": [Edge("Elm", "Oak", directed=False)]}, {"Elm", "Oak"}),
        ({"extra": [Edge("Oak", "west")]}, {"Oak", "Ash", "Birch", "Cedar"}),
    ],
    ids=["incomplete", "a line with no head", "an arrow to a group"],
)
def test_a_node_whose_arrows_are_in_doubt_is_not_asked_about(doubt, doubted):
    assert subjects(chart(DIAMOND)) - subjects(chart(DIAMOND, **doubt)) == doubted


@pytest.mark.parametrize("text", ["fir", "7", "Elm \ufffd", "Elm [?]", "a very long description " * 3, ""])
def test_a_node_without_a_good_name_is_never_named(text):
    found = everything(chart(DIAMOND, texts={"Elm": text}))
    assert found
    assert not [
        f for f in found if text.strip() in (*names(f), *(() if f.answer.ordered else f.answer.candidates))
    ]


def test_what_lies_behind_a_junction_is_no_wrong_option():
    found = stated(FAMILY, "next_node", chart([*DIAMOND, ("Birch", "Yew")], texts={"Elm": ""}))
    options = {name for fact in found if names(fact) == ["Birch"] for name in fact.answer.candidates}
    assert "Yew" in options
    assert "Fir" not in options


def test_an_arrow_with_two_heads_is_no_loop():
    assert stated(FAMILY, "on_loop", chart([*DIAMOND, ("Fir", "Elm")])) == []
    assert stated(FAMILY, "on_loop", chart([*DIAMOND, ("Fir", "Birch")]))


def test_a_fork_with_an_unlabelled_branch_is_not_asked_about():
    read = chart(DIAMOND, extra=[Edge("Ash", "Yew")])
    assert stated(FAMILY, "branch_target", read) == stated(FAMILY, "branch_label", read) == []


def test_shared_words_do_not_point_to_the_key():
    texts = {"Elm": "Text encoder", "Fir": "Text decoder", "Yew": "Text store"}
    found = stated(FAMILY, "next_node", chart(DIAMOND, texts=texts))
    assert {f.answer.candidates for f in found if names(f) == ["Text encoder"]} == {
        ("Text decoder", "Text store")
    }


def test_the_commonest_count_is_the_key_no_more_often_than_another():
    chain = [*pairwise(TREES), ("Ash", "Yew")]
    keys = Counter(fact.answer.key for fact in stated(FAMILY, "count_neighbours", chart(chain), 400))
    assert keys["1"] == pytest.approx(keys["2"], rel=0.25)


def test_a_diagram_of_nameless_nodes_is_declined():
    (declined,) = topics(FAMILY, chart(DIAMOND, texts=dict.fromkeys(TREES, "x")))
    assert declined.reason == "nodes_not_named"


def test_one_diagram_of_several_is_named_or_declined():
    read, row = chart([*pairwise(TREES)]), [graphic(name, column) for column, name in enumerate("abc")]
    asked = ask(FIGURE, row, dict.fromkeys("abc", read))
    places = {"a": "the leftmost diagram", "c": "the rightmost diagram"}
    assert {q.evidence.nodes[0].graphic_id for q in asked.questions} == set(places)
    assert all(places[q.evidence.nodes[0].graphic_id] in q.question for q in asked.questions)
    assert [(one.graphic_id, one.reason) for one in asked.abstentions] == [("b", "diagram_not_named")]
    row[1] = replace(row[1], subcaption="(b) Decoding")
    assert all("“(b) Decoding”" in q.question for q in ask(FIGURE, row, {"b": read}).questions)


def test_evidence_is_the_route_in_pixels_of_the_image():
    fact = stated(FAMILY, "node_between", chart(DIAMOND[:1] + DIAMOND[2:3]))[0]
    assert [node.box for node in fact.cited[:3]] == [
        (15, 90, 135, 150),
        (165, 90, 285, 150),
        (465, 90, 585, 150),
    ]
    assert [(edge.source, edge.target) for edge in fact.cited[3:]] == [("Ash", "Birch"), ("Birch", "Elm")]


def test_the_key_is_the_shortest_or_the_longest_option_no_more_often_than_another():
    texts = {"Ash": "Pale ash", "Oak": "Old oaks", "Elm": "Elms"} | {
        "Birch": "B",
        "Cedar": "C",
        "Yew": "Y",
        "Pine": "Scots pine",
    }
    found = stated(FAMILY, "next_node", chart(DIAMOND, texts=texts), 900)
    options = [sorted(fact.answer.candidates, key=len) for fact in found if fact.answer.key == "Elms"]
    ranks = Counter(names.index("Elms") for names in options)
    assert [ranks[rank] / len(options) for rank in range(4)] == pytest.approx([0.25] * 4, abs=0.1)


def with_strangers(notes, seeds, texts=None):
    """Asked in a paper whose other diagram has four names of its own."""
    read = chart(DIAMOND, texts=texts)
    read = replace(read, graph=replace(read.graph, notes=notes))
    others = {"Ash": "Willow", "Birch": "Larch", "Cedar": "Input", "Elm": "Tall old pear"}
    paper = vocabulary_of([read, chart(DIAMOND, texts=others)])
    asked = (ask(FIGURE, [graphic()], {"g": read}, seed=seed, vocabulary=paper) for seed in range(seeds))
    return [question for some in asked for question in some.questions]


def test_a_box_of_another_figure_makes_a_question_unanswerable_unless_the_diagram_may_mean_it():
    asked = with_strangers(("Larches", "TOP"), 12)
    for question in asked:
        assert ("Willow" in question.question) != question.answerable
    assert {question.format for question in asked if not question.answerable} == {"choice", "open"}


@pytest.mark.parametrize(("notes", "texts"), [(None, None), ((), {"Yew": ""})])
def test_a_diagram_with_unread_words_or_a_blank_box_gets_no_unanswerable_question(notes, texts):
    assert all(question.answerable for question in with_strangers(notes, 4, texts))


def test_one_arrow_is_asked_about_once():
    for seed in range(4):
        found = ask(FIGURE, [graphic()], {"g": chart(random_arrows(seed))}, seed=seed, limit=40).questions
        arrows = [one.evidence.edges for one in found if len(one.evidence.edges) == 1]
        assert len(set(arrows)) == len(arrows) > 3
