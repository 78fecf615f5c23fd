"""What looks like a node, an edge or a name in real figures, and is none."""

import pytest

from tests.extractors.drawing import bare_pdf, read_pdf
from tests.extractors.flowcharts.test_graph import (
    CORNERS,
    PAIR,
    arrow,
    box,
    edges,
    flowchart,
    head,
    path,
    words,
)

TOP = box("A", 10, 80) + box("B", 150, 80) + arrow(40, 80, 150, 80)


def texts(reading):
    return sorted(node.text for node in reading.graph.nodes)


def test_labels_of_neighbouring_arrows_are_not_lines_of_one_text():
    there = arrow(40, 55, 150, 55) + words("2", 90, 53)
    back = path(150, 45, 40, 45) + head(40, 45, -1) + words("3", 90, 43)
    assert edges(flowchart(PAIR, there, back)) == ["A>B 2", "B>A 3"]


def test_lines_of_two_sizes_are_not_one_label():
    small = "BT /F 6 Tf 85 53 Td (S) Tj ET "
    reading = flowchart(PAIR, arrow(40, 50, 150, 50), words("Block", 85, 61), small)
    assert (edges(reading), reading.reason) == (["A>B"], "unplaced_label")


def test_text_with_an_open_bracket_is_no_label():
    assert edges(flowchart(PAIR, arrow(40, 50, 150, 50), words(r"f\(x", 85, 53))) == ["A>B"]


def test_label_in_a_gap_of_its_line_is_no_node():
    broken = path(40, 20, 80, 20) + words("cost", 83, 17) + arrow(101, 20, 150, 20)
    assert edges(flowchart(CORNERS, arrow(40, 80, 150, 80), broken)) == ["A>B"]


def test_loop_with_two_heads_is_left_out():
    crown = path(20, 58, 20, 70, 30, 70, 30, 58)
    heads = "".join(path(x, 58, x - 2, 63, x + 2, 63, paint="f") for x in (20, 30))
    assert edges(flowchart(PAIR, arrow(40, 50, 150, 50), crown, heads)) == ["A>B"]


def test_tail_that_only_grazes_a_distant_box_does_not_start_there():
    pair = box("C", 10, 20) + box("D", 150, 27)
    assert edges(flowchart(TOP, pair, arrow(50, 27, 150, 27))) == ["A>B"]


def test_arrow_to_a_spot_deep_in_a_box_is_left_out():
    region = "100 2 98 60 re S " + words("X", 180, 6) + arrow(40, 76, 70, 76, 70, 55, 100, 55)
    assert edges(flowchart(TOP, region, box("C", 10, 20), arrow(40, 20, 118, 20))) == ["A>B", "A>X"]


def test_end_on_both_a_frame_and_its_member_is_left_out():
    frame = "150 5 45 30 re S " + box("D", 150, 20)
    assert edges(flowchart(TOP, frame, box("C", 10, 20), arrow(40, 20, 150, 20))) == ["A>B"]


def test_name_under_a_node_is_not_the_label_of_a_passing_arrow():
    reading = flowchart(PAIR, words("v", 23, 33), arrow(28, 42, 28, 30, 130, 30, 130, 50, 150, 50))
    assert edges(reading) == ["A>B"]


def test_name_under_a_member_is_not_the_title_of_its_group():
    frame = "110 28 85 60 re S " + words("v", 163, 33)
    (group,) = flowchart(frame, PAIR, arrow(40, 50, 150, 50)).graph.groups
    assert group.text is None


@pytest.mark.parametrize(
    "inside",
    [
        words("r", 160, 32) + words("s", 160, 10) + path(162, 29, 162, 18),
        words("r", 152, 34) + words("s", 178, 8),
        words("r", 160, 32) + words("s", 160, 14) + "".join(f"{x} 7 4 4 re S " for x in (153, 160, 167, 174)),
    ],
    ids=["tree", "scattered", "shapes"],
)
def test_labels_of_a_drawing_in_a_box_are_not_its_text(inside):
    reading = flowchart(TOP, box("C", 10, 20), "150 5 34 36 re S ", inside, arrow(40, 20, 150, 20))
    assert (texts(reading), reading.reason) == (["A", "B"], "unread_text")


def test_highlighted_text_is_no_sure_node():
    highlight = "0.8 g 80 9 30 8 re f 0 g " + words("Note", 84, 10)
    reading = flowchart(TOP, highlight)
    assert (texts(reading), reading.graph.complete) == (["A", "B"], False)


def test_name_painted_with_its_node_is_not_the_label_of_an_earlier_arrow():
    named = box("C", 80, 34) + words("v", 93, 47)
    assert edges(flowchart(PAIR, arrow(40, 50, 150, 50), named)) == ["A>B"]


def test_lone_box_is_left_out_of_an_incomplete_graph_unless_it_repeats_a_name():
    reading = flowchart(TOP, box("Key", 10, 20), box("A", 150, 20), path(80, 40, 120, 40))
    assert texts(reading) == ["A", "A", "B"]


def test_arrow_between_the_cells_of_tables_gives_no_graph():
    cells = [box(f"{x}", x, 80) for x in (10, 40, 120, 150)]
    assert flowchart(*cells, arrow(70, 80, 120, 80)).reason == "not_a_diagram"


def test_graph_of_mostly_nameless_nodes_is_declined():
    shapes = "".join(f"{x} 12 16 16 re S " for x in (10, 90, 170))
    assert flowchart(TOP, shapes, arrow(26, 20, 90, 20), arrow(106, 20, 170, 20)).reason == "not_a_diagram"


def test_notes_that_point_into_a_sketch_give_no_graph():
    notes = [words("note", 60, y - 3) + arrow(80, y, 150, y) + box("U", 150, y) for y in (20, 80)]
    assert flowchart(*notes, path(10, 40, 30, 60)).reason == "not_a_diagram"


@pytest.mark.parametrize(
    "rest",
    [
        arrow(60, 20, 100, 20) + arrow(60, 40, 100, 40),
        "20 10 16 16 re S 60 10 16 16 re S ",
        "20 5 100 40 re S " + words("C", 60, 20) + path(150, 10, 190, 30),
    ],
    ids=["arrows", "shapes", "boxes"],
)
def test_one_edge_among_more_that_is_unexplained_gives_no_graph(rest):
    assert flowchart(TOP, rest).reason == "mostly_unexplained"


def test_page_with_no_plot_area_says_why_it_is_no_flowchart():
    assert read_pdf(bare_pdf(PAIR)).reason == "no_edges"


BELOW = box("C", 10, 20) + box("D", 150, 20)


def test_arrow_through_the_words_of_a_box_is_left_out():
    assert edges(flowchart(TOP, BELOW, box("E", 80, 20), arrow(40, 20, 150, 20))) == ["A>B"]


def test_arrow_that_runs_behind_a_frame_is_left_out():
    frame = "1 g 70 14 50 40 re B 0 g " + box("E", 80, 40) + arrow(110, 40, 130, 40, 130, 75, 150, 75)
    assert edges(flowchart(TOP, BELOW, arrow(40, 20, 150, 20), frame)) == ["A>B", "E>B"]


def test_head_hidden_under_a_box_gives_no_direction():
    cover = "1 g 150 12 30 16 re B 0 g " + words("D", 154, 17)
    assert edges(flowchart(TOP, box("C", 10, 20), arrow(40, 20, 155, 20), cover)) == ["A>B"]


def test_arrow_that_has_crossed_a_box_does_not_end_there():
    assert edges(flowchart(TOP, BELOW, arrow(40, 26, 182, 26))) == ["A>B"]


def test_end_on_a_frame_just_short_of_a_member_is_left_out():
    assert edges(flowchart(TOP, BELOW, "147 2 50 45 re S ", arrow(40, 20, 147, 20))) == ["A>B"]


def test_end_just_inside_a_frame_and_far_from_a_member_is_left_out():
    assert edges(flowchart(TOP, BELOW, "136 2 60 45 re S ", arrow(40, 20, 140, 20))) == ["A>B"]


def test_arrow_that_names_a_frame_is_no_edge():
    frame = "5 60 190 36 re S "
    reading = flowchart(
        frame,
        TOP,
        words("Host", 60, 27),
        path(80, 30, 100, 30, 100, 60),
        path(100, 60, 97.5, 54, 102.5, 54, paint="f"),
    )
    assert (edges(reading), reading.graph.complete) == (["A>B"], False)


def test_sides_of_a_diamond_are_no_connectors():
    sides = [path(x, 20, 100, y) for x in (80, 120) for y in (10, 30)]
    through = arrow(40, 20, 80, 20) + arrow(120, 20, 150, 20)
    more = arrow(40, 74, 150, 74) + words("1", 90, 67)
    assert edges(flowchart(TOP, more, BELOW, *sides, words("Is", 96, 17), through)) == ["A>B", "A>B 1"]


def test_plain_line_among_arrows_and_loose_lines_is_left_out():
    assert edges(flowchart(TOP, BELOW, path(40, 20, 150, 20), path(80, 50, 120, 50))) == ["A>B"]


def test_plain_line_to_a_spot_in_a_box_is_left_out():
    region = "150 5 40 24 re S " + words("D", 180, 20) + arrow(40, 76, 100, 76, 100, 25, 150, 25)
    assert edges(flowchart(TOP, box("C", 10, 10), region, path(40, 10, 158, 10))) == ["A>B", "A>D"]


def test_loop_with_no_width_is_left_out():
    doubled = path(40, 20, 52, 20, 48, 20) + head(50, 20)
    assert edges(flowchart(TOP, box("C", 10, 20), doubled)) == ["A>B"]


def test_two_heads_set_back_from_the_ends_point_both_ways():
    assert edges(flowchart(PAIR, path(40, 50, 150, 50), head(48, 50, -1), head(142, 50))) == ["A>B", "B>A"]


@pytest.mark.parametrize("garbled", ["f_l+_1", "s_{im.j}s", r"C\(^M\)"])
def test_text_whose_script_is_broken_is_no_label(garbled):
    assert edges(flowchart(PAIR, arrow(40, 50, 150, 50), words(garbled, 80, 53))) == ["A>B"]


def test_text_with_a_subscript_of_full_size_in_its_middle_is_no_label():
    label = words("for n  in", 80, 57) + words("o", 96, 53)
    assert edges(flowchart(PAIR, arrow(40, 50, 150, 50), label)) == ["A>B"]


def test_arrow_that_is_drawn_twice_is_one_edge_with_its_label():
    twice = arrow(40, 50, 150, 50) + "0.2 G 0.7 w " + arrow(40, 50.1, 150, 50.1)
    assert edges(flowchart(PAIR, twice, words("send", 85, 53))) == ["A>B send"]


def test_arrow_from_one_of_several_texts_in_a_box_is_left_out():
    wide = "10 10 60 40 re S " + words("left", 45, 36) + words("low", 45, 18) + box("C", 150, 38)
    assert flowchart(wide, arrow(62, 38, 150, 38)).graph is None
    assert len(edges(flowchart(wide, arrow(70, 38, 150, 38)))) == 1


def test_text_that_reaches_from_one_edge_to_another_labels_neither():
    left, right = path(25, 72, 25, 28), path(80, 72, 80, 28)
    heads = "".join(path(x, 28, x - 2.5, 34, x + 2.5, 34, paint="f") for x in (25, 80))
    nodes = box("A", 10, 80) + box("B", 65, 80) + box("C", 10, 20) + box("D", 65, 20)
    assert edges(flowchart(right, left, heads, nodes, words("a long remark", 30.5, 48))) == ["A>C", "B>D"]


def test_dots_beside_a_box_are_no_part_of_its_name():
    last = "150 12 30 16 re S " + words("... Room", 141, 17)
    reading = flowchart(TOP, box("C", 10, 20), last, arrow(40, 20, 150, 20))
    assert "A>B" in edges(reading)
    assert "... Room" not in texts(reading)


def test_opposite_arrows_that_are_painted_on_each_other_point_both_ways():
    there = (
        path(40, 50, 140, 50)
        + path(150, 50, 140, 54, 140, 47, paint="f")
        + path(150, 50, 140, 54, 140, 47, paint="s")
    )
    back = (
        path(50, 50, 150, 50)
        + path(40, 50, 50, 54, 50, 47, paint="f")
        + path(40, 50, 50, 54, 50, 47, paint="s")
    )
    assert edges(flowchart(PAIR, there, back)) == ["A>B", "B>A"]


def test_large_dots_under_a_box_are_not_spelt_into_its_name():
    wide = "60 10 80 22 re S " + words("LLC", 92, 22)
    dots = "BT /F 26 Tf 80 9 Td (. . . .) Tj ET "
    reading = flowchart(TOP, wide, dots, arrow(25, 72, 25, 20, 60, 20))
    assert set(texts(reading)) <= {"A", "B", "LLC"}


def test_name_of_a_line_that_was_not_followed_is_no_title():
    frame = "5 50 190 49 re S " + words("Bus", 60, 90) + path(50, 89, 120, 89)
    inner = box("A", 10, 65) + box("B", 150, 65) + arrow(40, 65, 150, 65)
    assert [group.text for group in flowchart(frame, inner).graph.groups if group.text] == []


def test_compartments_are_not_joined_into_a_name_that_fits_other_boxes():
    stack = box("Pub", 10, 88) + box("DW", 10, 72) + box("A", 10, 36)
    wide = "110 80 60 16 re S " + words("Pub", 132, 85) + box("DW", 110, 72) + box("DR", 140, 72)
    down = (path(x, 64, x, 44) + path(x, 44, x - 2.5, 50, x + 2.5, 50, paint="f") for x in (25, 125))
    row = box("B", 110, 36), box("C", 10, 10), box("D", 80, 10), box("E", 150, 10)
    reading = flowchart(stack, wide, *down, *row, arrow(40, 10, 80, 10), arrow(110, 10, 150, 10))
    assert edges(reading) == ["C>D", "D>E", "DW>A", "DW>B"]


def test_small_label_beside_a_box_is_no_part_of_its_text():
    boxes = box("Decode", 10, 50) + box("B", 150, 50)
    arrows = TOP + box("C", 10, 20) + box("D", 150, 20) + arrow(40, 20, 150, 20) + arrow(40, 44, 150, 44)
    label = "BT /F 6 Tf 44 47 Td (mask) Tj ET "
    assert texts(flowchart(boxes, arrows.replace("(B)", "(E)"), label)) == ["A", "B", "C", "D", "Decode", "E"]
