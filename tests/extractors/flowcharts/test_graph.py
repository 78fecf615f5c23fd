"""Diagrams on a page of 200 by 100 points, with y upwards and text of 8 points."""

import pytest

from extractors.flowcharts import read_flowchart
from extractors.overlay import draw_overlay
from extractors.page import load_page
from storage.records.geometry import PageView
from tests.extractors.drawing import bare_pdf, chart, read, read_pdf


def words(text, x, y):
    return f"BT /F 8 Tf {x} {y} Td ({text}) Tj ET "


def box(text, x, y):
    """30 by 16 points, with its left side's middle at x, y."""
    return f"{x} {y - 8} 30 16 re S {words(text, x + 4, y - 3)}"


def path(*numbers, paint="S"):
    pairs = [f"{x} {y}" for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
    return f"{pairs[0]} m {' l '.join(pairs[1:])} l {paint} "


def head(x, y, towards=1):
    return path(x, y, x - 6 * towards, y + 2.5, x - 6 * towards, y - 2.5, paint="f")


def arrow(*numbers):
    return path(*numbers) + head(*numbers[-2:])


def flowchart(*parts):
    return read_flowchart(load_page(bare_pdf("0.5 w " + "".join(parts)), PageView()))


def edges(reading):
    names = {part.id: part.text for part in (*reading.graph.nodes, *reading.graph.groups)}
    return sorted(
        f"{names[e.source]}{'>' if e.directed else '-'}{names[e.target]} {e.label or ''}".strip()
        for e in reading.graph.edges
    )


PAIR = box("A", 10, 50) + box("B", 150, 50)
CORNERS = box("A", 10, 80) + box("B", 150, 80) + box("C", 10, 20) + box("D", 150, 20)
ARROWS = {
    "filled head": arrow(40, 50, 150, 50),
    "open head": path(40, 50, 150, 50) + path(145, 53, 150, 50, 145, 47),
    "head of two strokes": path(40, 50, 150, 50) + path(145, 53, 150, 50) + path(145, 47, 150, 50),
    "head half way": path(40, 50, 150, 50) + head(100, 50),
    "pieces": path(40, 50, 60, 50) + path(60, 50, 60, 70, 120, 70, 120, 50) + arrow(120, 50, 150, 50),
    "stopping short": arrow(45, 50, 145, 50),
    "block arrow": path(44, 46, 134, 46, 134, 41, 146, 50, 134, 59, 134, 54, 44, 54, paint="b"),
    "outlined shaft": path(40, 49.5, 145, 49.5, 145, 50.5, 40, 50.5, paint="h") + head(150, 50),
    "outlined dashes": "".join(f"{x} 49.5 4 1 re " for x in range(40, 145, 7)) + head(150, 50),
    "outlined elbow": path(
        *(24, 58, 24, 81, 166, 81, 166, 64, 169, 64, 165, 58, 161, 64, 164, 64, 164, 79, 26, 79, 26, 58),
        paint="f",
    ),
}


@pytest.mark.parametrize("style", ARROWS)
def test_arrow_is_read_however_it_is_drawn(style):
    reading = flowchart(PAIR, ARROWS[style])
    assert (edges(reading), reading.status, reading.graph.complete) == (["A>B"], "read", True)


def test_two_heads_make_two_edges_with_one_label():
    reading = flowchart(PAIR, arrow(40, 50, 150, 50), head(40, 50, -1), words("sync", 85, 53))
    assert edges(reading) == ["A>B sync", "B>A sync"]


def test_fork_reaches_each_branch():
    reading = flowchart(CORNERS, arrow(40, 80, 150, 80), arrow(100, 80, 100, 20, 150, 20))
    assert edges(reading) == ["A>B", "A>D"]


def test_merge_comes_from_each_branch():
    reading = flowchart(CORNERS, arrow(40, 80, 150, 80), path(40, 20, 100, 20, 100, 80))
    assert edges(reading) == ["A>B", "C>B"]


def test_crossing_is_no_junction():
    down, up = arrow(40, 80, 70, 80, 120, 20, 150, 20), arrow(40, 20, 70, 20, 120, 80, 150, 80)
    assert edges(flowchart(CORNERS, down, up)) == ["A>D", "C>B"]


def test_bus_between_several_sources_and_targets_gives_only_the_direct_edges():
    reading = flowchart(CORNERS, arrow(40, 80, 150, 80), arrow(40, 20, 150, 20), path(100, 20, 100, 80))
    assert (edges(reading), reading.reason) == (["A>B", "C>D"], "loose_connector")


def test_arrow_into_the_void_makes_the_graph_incomplete():
    reading = flowchart(CORNERS, arrow(40, 80, 150, 80), arrow(40, 20, 90, 20))
    assert (edges(reading), reading.status, reading.graph.complete) == (["A>B"], "partial", False)


def test_arrow_that_runs_behind_a_box_is_left_out():
    cover = "1 g 80 12 30 16 re B 0 g " + words("E", 84, 17)
    reading = flowchart(CORNERS, arrow(40, 80, 150, 80), arrow(40, 20, 150, 20), cover)
    assert (edges(reading), reading.status) == (["A>B"], "partial")


def test_label_between_two_edges_is_given_to_neither():
    reading = flowchart(PAIR, words("which", 85, 47), arrow(40, 56, 150, 56), arrow(40, 44, 150, 44))
    assert (edges(reading), reading.reason) == (["A>B"], "unplaced_label")


def test_group_has_its_title_and_members_and_may_end_an_edge():
    frame = "120 5 75 92 re S " + words("Server", 124, 88)
    reading = flowchart(frame, PAIR, box("C", 150, 20), arrow(40, 50, 120, 50))
    (group,) = reading.graph.groups
    assert edges(reading) == ["A>Server"]
    assert [node.text for node in reading.graph.nodes if node.group == group.id] == ["B", "C"]


def test_bare_text_is_a_node_only_where_an_arrow_ends_at_it():
    reading = flowchart(PAIR, words("Title", 80, 88), words("result", 94, 47), arrow(40, 50, 90, 50))
    assert edges(reading) == ["A>result"]
    assert sorted(node.text for node in reading.graph.nodes) == ["A", "B", "result"]


def test_box_with_a_fraction_is_left_out():
    fraction = "150 8 30 24 re S " + words("a", 162, 23) + words("b", 162, 11) + path(162, 20, 167, 20)
    boxes = box("A", 10, 80) + box("B", 150, 80) + box("C", 10, 20)
    reading = flowchart(boxes, fraction, arrow(40, 80, 150, 80), arrow(40, 20, 150, 20))
    assert (edges(reading), reading.reason) == (["A>B"], "unread_text")


def test_table_gives_no_graph():
    cells = [box(f"{x}", x, y) for x in (10, 40, 70) for y in (20, 36, 52)]
    assert flowchart(*cells, path(10, 44, 100, 44), path(40, 12, 40, 60)).graph is None


def test_note_that_points_at_a_marker_gives_no_graph():
    figure, axes = chart()
    axes.scatter([1, 2, 3], [1, 3, 2], s=200)
    axes.annotate("best", (2, 3), (1.2, 2.5), bbox={"fc": "w"}, arrowprops={"arrowstyle": "->"})
    axes.set(xticks=[], yticks=[])
    assert read(figure).graph is None


def test_crowded_page_is_declined():
    assert flowchart(PAIR, arrow(40, 50, 150, 50), "90 10 5 5 re S " * 400).reason == "too_crowded"


def test_overlay_draws_the_edge_where_it_was_read():
    pdf = bare_pdf(PAIR + arrow(40, 50, 150, 50))
    image = draw_overlay(pdf, PageView(), read_pdf(pdf))
    red, green, _ = image.getpixel((image.width * 120 // 200, image.width // 4))
    assert red > 200 > 50 > green


def test_what_is_painted_over_in_white_is_not_read():
    eraser = "1 g 0 0 200 40 re f 0 g "
    reading = flowchart(CORNERS, arrow(40, 80, 150, 80), arrow(40, 20, 150, 20), eraser)
    assert (edges(reading), len(reading.graph.nodes)) == (["A>B"], 2)


def test_elbow_of_two_pieces_does_not_start_at_the_box_that_it_passes():
    left = path(100, 80, 40, 80) + head(40, 80, -1)
    down = path(100, 80, 100, 28) + path(100, 28, 97.5, 34, 102.5, 34, paint="f")
    others = box("A", 10, 80) + box("B", 85, 90) + box("C", 85, 20) + box("D", 150, 20)
    chain = box("E", 10, 20) + arrow(40, 20, 85, 20) + arrow(115, 20, 150, 20)
    assert edges(flowchart(others, left, down, chain)) == ["C>D", "E>C"]


def test_a_whole_graph_keeps_the_text_outside_its_nodes():
    parts = box("In", 20, 50), box("Out", 120, 50), arrow(50, 50, 120, 50), words("Training", 5, 90)
    assert flowchart(*parts).graph.notes == ("Training",)
