"""A picture that is not wholly understood gives only the edges between named boxes."""

import pytest

from tests.extractors.flowcharts.test_doubts import BELOW, TOP, texts
from tests.extractors.flowcharts.test_graph import PAIR, arrow, box, edges, flowchart, head, path, words

LOOSE = path(80, 50, 120, 50)
TWO = TOP + BELOW + arrow(40, 20, 150, 20)


def test_bare_text_is_no_node_among_loose_lines():
    note = words("note", 60, 23) + arrow(80, 26, 150, 26)
    assert "note>D" in edges(flowchart(TOP, box("D", 150, 26), note))
    assert edges(flowchart(TWO, words("note", 60, 37), arrow(80, 40, 120, 40, 120, 26, 150, 26), LOOSE)) == [
        "A>B",
        "C>D",
    ]


def test_edge_to_a_nameless_frame_is_left_out_among_loose_lines():
    parts = TOP + BELOW + "130 2 68 40 re S " + arrow(40, 20, 130, 20)
    assert edges(flowchart(parts)) == ["A>B", "C>None"]
    assert edges(flowchart(parts, LOOSE)) == ["A>B"]


def test_dots_in_a_box_are_no_name():
    parts = TOP + box("...", 10, 20) + box("D", 150, 20) + arrow(40, 20, 150, 20)
    assert edges(flowchart(parts, LOOSE)) == ["A>B"]


def test_box_cut_off_by_the_page_is_left_out():
    reading = flowchart(TOP, box("C", 10, 20), box("Dx", 182, 20), arrow(40, 20, 182, 20))
    assert (edges(reading), reading.reason) == (["A>B"], "unread_text")


def test_note_at_the_side_of_a_picture_is_not_its_name():
    picture = "q 70 0 0 30 120 5 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
    parts = TOP + box("C", 10, 20) + picture + arrow(40, 20, 120, 20)
    assert edges(flowchart(parts, words("mid", 148, 17))) == ["A>B", "C>mid"]
    assert edges(flowchart(parts, words("max", 174, 17))) == ["A>B"]


def test_boxed_label_is_no_node():
    reading = flowchart(PAIR, arrow(40, 50, 150, 50), box("0.8", 80, 61))
    assert (texts(reading), reading.reason) == (["A", "B"], "unplaced_label")


def test_cap_of_a_thick_line_is_no_head():
    cap = path(40, 50, 43, 51.5, 43, 48.5, paint="f")
    assert edges(flowchart(PAIR, "2.4 w ", cap, arrow(43, 50, 150, 50))) == ["A>B"]


def test_arrow_that_sets_out_under_a_head_keeps_one_direction():
    chain = box("A", 10, 80) + box("B", 10, 50) + box("C", 10, 20)
    hops = [path(40, y, 60, y, 60, y - 30, 40, y - 30) + head(40, y - 30, -1) for y in (80, 50)]
    assert edges(flowchart(chain, *hops)) == ["A>B", "B>C"]


def test_arrow_from_another_arrow_does_not_start_at_its_label():
    branch = arrow(95, 77, 95, 20, 150, 20)
    assert edges(flowchart(TOP, words("DNS", 87, 82), box("D", 150, 20), branch)) == ["A>B"]


@pytest.mark.parametrize(
    "titles",
    [words("Inner", 124, 62) + words("Outer", 170, 73), words("Note", 124, 9) + words("More", 170, 26)],
    ids=["another on the frame", "at the foot of others"],
)
def test_title_with_a_rival_is_withheld(titles):
    (group,) = flowchart("120 5 75 66 re S ", PAIR, arrow(40, 50, 150, 50), titles).graph.groups
    assert group.text is None


def test_nameless_node_with_a_text_beside_it_makes_the_graph_incomplete():
    reading = flowchart(
        TOP, box("C", 10, 20), "150 8 24 24 re S ", arrow(40, 20, 150, 20), words("Tor", 178, 17)
    )
    assert (edges(reading), reading.reason) == (["A>B"], "unplaced_label")


@pytest.mark.parametrize("name", ["", "U"])
def test_notes_that_each_point_at_a_region_give_no_graph(name):
    notes = [words("note", 60, y - 3) + arrow(80, y, 150, y) + box(name, 150, y) for y in (15, 50, 85)]
    assert flowchart(*notes).reason == "not_a_diagram"


def test_text_painted_after_all_edges_does_not_label_the_last_one_from_afar():
    parts = box("A", 10, 54) + "150 30 30 40 re S " + words("B", 160, 47) + box("C", 10, 37)
    reading = flowchart(parts, arrow(40, 52, 150, 52), arrow(40, 43, 150, 43), words("t", 90, 49))
    assert "C>B t" not in edges(reading)


def test_number_on_the_rim_of_a_box_is_no_end_of_an_arrow():
    badge = "1 g 35 15 10 10 re B 0 g " + words("1", 38, 17)
    assert edges(flowchart(TOP, BELOW, badge, arrow(45, 20, 150, 20))) == ["A>B"]


def _haze(x, y, width, height):
    return f"q {width} 0 0 {height} {x} {y} cm BI /W 1 /H 1 /IM true ID x EI Q "


@pytest.mark.parametrize(
    "shadow",
    [_haze(2, 32, 46, 34), "".join(_haze(11 + x / 60, 40, 2, 2) for x in range(1700))],
    ids=["painted long before", "flattened into tiles"],
)
def test_shadow_is_no_part_of_the_graph(shadow):
    filled = "0.9 g 10 42 30 16 re B 0 g " + words("A", 14, 47)
    reading = flowchart(shadow, box("B", 150, 50), arrow(40, 50, 150, 50), filled)
    assert (edges(reading), reading.status, reading.graph.groups) == (["A>B"], "read", ())


def test_name_of_the_first_lane_is_not_the_title_of_the_whole_frame():
    frame = "2 2 196 96 re S "
    pair = box("A", 70, 75) + box("B", 150, 75) + arrow(100, 75, 150, 75)
    (titled,) = flowchart(frame, pair, words("Stage 1", 6, 88)).graph.groups
    (laned,) = flowchart(frame, pair, words("Stage 1", 6, 88), words("Stage 2", 6, 40)).graph.groups
    assert (titled.text, laned.text) == ("Stage 1", None)
