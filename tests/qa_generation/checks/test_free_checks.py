import pytest
from msgspec.structs import replace

from qa_generation.checks.duplicates import not_duplicate
from qa_generation.checks.form import well_formed
from qa_generation.checks.reading import agrees_with_reading
from storage.records.reading import Edge, Graph, Node, Reading
from tests.qa_generation import charts
from tests.qa_generation.written.scripts import candidates, claim, draft, subject

LINES = charts.lines()
NODES = tuple(Node(f"n{i}", text) for i, text in enumerate(("Query", "Encoder", "Index", "Ranker", "Cache")))
GRAPH = Graph(
    NODES, (Edge("n0", "n1", "text"), Edge("n1", "n2", "vector"), Edge("n1", "n4"), Edge("n2", "n3"))
)


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({}, None),
        ({"format": "true_false", "question": "At epoch 20, ______ is highest."}, None),
        ({"format": "open", "answer": "90", "tolerance": 4}, None),
        ({"question": "Which?"}, "empty"),
        ({"question": "Which one? " * 99}, "700"),
        ({"question": "Which of them \x00 wins?"}, "control"),
        ({"question": "According to the reading, which wins?"}, "reading"),
        ({"question": "Which tree does the caption praise?"}, "text"),
        ({"question": "Ash is highest: which tree is it?"}, "names its answer"),
        ({"answer": "Elm"}, "not among"),
        ({"options": ["Ash", "Birch"]}, "2 options"),
        ({"options": ["Ash", "Birch", "birch."]}, "the same"),
        ({"options": ["Ash", "Birch", "None of the above"]}, "order"),
        ({"options": ["A. Ash", "B. Elm", "C. Fir"], "answer": "A. Ash"}, "order"),
        ({"options": ["Ash " * 20, "Elm", "Fir"], "answer": "Ash " * 20}, "longer"),
        ({"format": "true_false", "question": "Ash is highest there."}, "blank"),
        ({"format": "true_false", "question": "___ is highest there.", "options": ["Ash"]}, "1 options"),
        ({"format": "open", "answer": "Cannot be determined"}, "none"),
        ({"format": "open", "answer": "90", "tolerance": 80}, "tolerance"),
        ({"category": "data_flow"}, "category"),
    ],
)
def test_form(fields, fault):
    checked = well_formed(*candidates(draft(**fields)))
    assert checked.cause == (fault and "malformed")
    assert fault is None or fault in checked.question.checks[0].detail


def checked(shown, claimed, answer, options=()):
    reading = (
        Reading("read", graph=shown, size=charts.SIZE) if isinstance(shown, Graph) else charts.reading(shown)
    )
    written = draft("choice" if options else "open", answer=answer, options=[*options], claim=claimed)
    return agrees_with_reading(*candidates(written, about=subject(reading)))


def passed(*arguments):
    return checked(*arguments).question.checks[-1].passed


@pytest.mark.parametrize(
    ("shown", "claimed", "right", "wrong"),
    [
        (LINES, claim("value", ["Ash"], ["20"]), "about 89%", "84"),
        (LINES, claim("value", ["ash"], ["5"]), "22.5", "35"),
        (charts.changed(LINES, 1, name=None), claim("value", [charts.COLORS[1]], ["20"]), "30", "90"),
        (LINES, claim("max_value", ["Birch"]), "85", "50"),
        (LINES, claim("min_value", ["Birch"]), "15", "85"),
        (LINES, claim("position_of_max", ["Ash"]), "20", "30"),
        (LINES, claim("position_of_min", ["Ash"], ["20", "30", "40"]), "40", "0"),
        (LINES, claim("difference", ["Birch", "Ash"], ["20"]), "60", "50"),
        (LINES, claim("difference", ["Cedar"], ["0", "40"]), "72", "60"),
        (LINES, claim("highest_series", [], ["0"]), "The Cedar curve", "Birch"),
        (LINES, claim("lowest_series", ["Birch", "Cedar"], ["0"]), "Birch", "Cedar"),
        (LINES, claim("count_series"), "three", "4"),
        (charts.bars(lying=True), claim("value", ["Birch"], ["Law"]), "85", "50"),
        (charts.bars(), claim("position_of_max", ["Ash"]), "Code", "Mail"),
        (
            charts.lines({"Ash": (0.01, 1, 1, 1, 1)}, ticks=charts.DECADES, scale="log"),
            claim("value", [], ["5"]),
            "0.1",
            "0.5",
        ),
        (GRAPH, claim("next", ["n2"]), "Ranker", "Encoder"),
        (GRAPH, claim("next", ["n1"]), "Index and Cache", "Index"),
        (GRAPH, claim("previous", ["Index"]), "the encoder", "Ranker"),
        (GRAPH, claim("between", ["n1", "n3"]), "Index", "Cache"),
        (GRAPH, claim("count_outputs", ["n1"]), "2", "3"),
        (GRAPH, claim("count_inputs", ["n1"]), "1", "2"),
        (GRAPH, claim("edge_label", ["n1", "n2"]), "vector", "text"),
    ],
)
def test_each_operation_confirms_the_right_key_and_rejects_a_wrong_one(shown, claimed, right, wrong):
    assert passed(shown, claimed, right) is True
    assert checked(shown, claimed, wrong).cause == "contradicts_reading"


def test_a_right_key_is_rejected_when_another_option_is_right_too():
    value, onward = claim("value", ["Ash"], ["20"]), claim("next", ["n1"])
    assert passed(LINES, value, "90", ["90", "70", "50"]) is True
    assert passed(LINES, value, "90", ["90", "88", "50"]) is False
    assert passed(GRAPH, onward, "Index", ["Index", "Query", "Ranker"]) is True
    assert passed(GRAPH, onward, "Index", ["Index", "Cache", "Ranker"]) is False
    close = charts.lines({"Ash": (50,) * 5, "Birch": (49.5,) * 5})
    assert passed(close, claim("highest_series", [], ["0"]), "Ash") is False


def test_what_the_figure_does_not_show_is_rejected():
    assert passed(LINES, claim("value", ["Elm"], ["20"]), "90") is False
    assert passed(LINES, claim("value", ["Ash"], ["20"], part=-1), "90") is False
    assert passed(charts.changed(LINES, 0, hidden=(2,)), claim("value", ["Ash"], ["20"]), "90") is False


@pytest.mark.parametrize(
    ("shown", "claimed", "answer"),
    [
        (LINES, None, "90"),
        (LINES, claim("median", ["Ash"]), "50"),
        (LINES, claim("value", ["Ash"]), "90"),
        (LINES, claim("value", ["Ash"], ["the end"]), "50"),
        (LINES, claim("highest_series", [], ["0"]), "the green line"),
        (replace(LINES, complete=False), claim("count_series"), "3"),
        (replace(LINES, complete=False), claim("highest_series", [], ["0"]), "Cedar"),
        (replace(LINES, complete=False), claim("value", ["Elm"], ["0"]), "5"),
        (
            replace(GRAPH, nodes=tuple(replace(n, complete=False) for n in NODES)),
            claim("next", ["n2"]),
            "Cache",
        ),
    ],
)
def test_what_the_reading_cannot_settle_is_neither_passed_nor_rejected(shown, claimed, answer):
    result = checked(shown, claimed, answer)
    (check,) = result.question.checks
    assert (check.passed, result.cause, result.question.evidence) == (None, None, None) and check.detail


def test_a_confirmed_number_gets_the_tolerance_of_its_axis_and_its_point():
    question = checked(LINES, claim("value", ["Ash"], ["20"]), "90").question
    (point,) = question.evidence.points
    assert (question.tolerance, point.series, point.x, point.y) == (4, "Ash", 20, 90)
    assert point.box == (657, 129, 663, 135)


@pytest.mark.parametrize(
    ("question", "answer", "repeats"),
    [
        ("In the plot, which tree scores highest at epoch 20", "Ash", True),
        ("Which tree scores highest at epoch 20?", "Birch", True),
        ("Which tree scores highest at epoch 30?", "Ash", False),
        ("Which tree scores lowest at epoch 20?", "Birch", False),
    ],
)
def test_duplicates_by_their_words(question, answer, repeats):
    first, second = candidates(draft(), draft(question=question, answer=answer))
    assert bool(not_duplicate(second, [first.question]).cause) == repeats
    assert not not_duplicate(second, [replace(first.question, figure_id="another")]).cause


def test_a_computed_question_on_the_same_point_is_a_duplicate_in_any_words():
    computed = next(q for q in charts.questions(LINES, seeds=1) if q.evidence.operation == "value")
    (point,) = computed.evidence.points
    same = checked(LINES, claim("value", [point.series], [str(point.x)]), str(point.y))
    assert not_duplicate(same, [computed]).question.checks[-1].detail == f"repeats {computed.question_id}"
    assert not not_duplicate(checked(LINES, claim("value", ["Ash"], ["5"]), "22.5"), [computed]).cause
