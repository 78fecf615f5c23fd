"""Which nodes have all their lines listed."""

import pytest

from tests.extractors.flowcharts.test_graph import CORNERS, arrow, box, flowchart, path, words

ROWS = CORNERS + arrow(40, 80, 150, 80) + arrow(40, 20, 150, 20)


def incomplete(reading):
    return "".join(sorted(node.text for node in reading.graph.nodes if not node.complete))


def test_all_nodes_of_a_clean_graph_are_complete():
    assert incomplete(flowchart(ROWS)) == ""


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        (arrow(40, 26, 80, 45), "C"),
        (path(110, 86, 125, 86), "B"),
        (path(162, 32, 168, 32, 165, 40, paint="f"), "D"),
        (box(r"f\(", 80, 50) + arrow(40, 26, 60, 50, 80, 50), "C"),
        (arrow(40, 25, 150, 25), "CD"),
        ("130 2 68 40 re S " + arrow(40, 75, 100, 35, 130, 35), "D"),
    ],
    ids=[
        "loose arrow",
        "end that points",
        "lone head",
        "dropped edge",
        "parallel arrows",
        "arrow to its frame",
    ],
)
def test_only_the_nodes_at_something_unlisted_are_incomplete(more, expected):
    assert incomplete(flowchart(ROWS, more)) == expected


def test_distant_line_and_note_leave_the_nodes_of_a_partial_graph_complete():
    reading = flowchart(ROWS, path(80, 50, 110, 50), words("note", 80, 53))
    assert (reading.status, incomplete(reading)) == ("partial", "")
