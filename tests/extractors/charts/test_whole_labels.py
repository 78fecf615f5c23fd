"""Labels are given whole, wherever their parts stand."""

from extractors.page import load_page
from extractors.page.model import Glyph
from extractors.page.runs import join_glyphs
from storage.records.geometry import PageView
from tests.extractors.drawing import UP, X, bare_pdf, chart, only_panel, positions


def test_names_that_begin_with_a_number_keep_their_second_line():
    figure, axes = chart()
    axes.bar(["20us\n2RTT", "50us\n5RTT", "100us\n10RTT", "500us\n50RTT"], UP[:4])
    axes.set_xlabel("Interval")
    panel = only_panel(figure)
    assert positions(panel.series[0]) == ["20us 2RTT", "50us 5RTT", "100us 10RTT", "500us 50RTT"]
    assert panel.x.label == "Interval"


def test_second_lines_that_nearly_touch_are_parted_under_their_first():
    figure, axes = chart(size=(3, 3))
    figure.set_layout_engine("none")
    axes.set(position=(0.15, 0.2, 0.82, 0.7), xlim=(-0.5, 3.5))
    axes.bar(range(4), UP[:4])
    axes.set_xticks(range(4), [""] * 4)
    # Letters that are drawn as outlines give no sign of where one string ends.
    texts = ((0, 0, "NAT"), (1, 0, "IPv4"), (1.6, 1, "Router Mitigation"), (2, 0, "DDoS"), (3, 0, "Wire"))
    for x, line, text in texts:
        axes.annotate(text, (x, 0), (0, -14 - 12 * line), textcoords="offset points", ha="center")
    panel = only_panel(figure)
    assert positions(panel.series[0]) == ["NAT", "IPv4 Router", "DDoS Mitigation", "Wire"]
    assert panel.x.label is None


def test_second_line_leaves_a_numeric_axis_numeric():
    figure, axes = chart()
    axes.plot([1.2, 2.5, 3.1, 4.4, 5], UP)
    axes.set_xticks(X, [f"{x}\n({name})" for x, name in zip(X, "abcde", strict=True)])
    assert positions(only_panel(figure).series[0]) == [1.2, 2.5, 3.1, 4.4, 5]


def test_labels_at_the_ends_of_both_axes_are_read():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set_xlabel("Mass [GeV]", loc="right")
    axes.set_ylabel("Events", loc="top")
    panel = only_panel(figure)
    assert (panel.x.label, panel.y.label) == ("Mass [GeV]", "Events")


def test_lone_text_at_the_end_of_an_axis_is_no_label():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set_xlabel("Source: census", loc="right")
    assert only_panel(figure).x.label is None


def test_soft_hyphen_of_the_windows_encoding_is_a_hyphen():
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
    pdf = bare_pdf(r"BT /W 12 Tf 20 50 Td (\2555 ghost\255cells) Tj ET", fonts=f"/W {font}")
    assert [text.text for text in load_page(pdf, PageView()).texts] == ["-5 ghost-cells"]


def test_sum_that_hangs_from_its_origin_begins_its_formula():
    parts = [("∑", 10, 42.5, 10, 8), ("i", 18, 52, 7, 2), ("x", 22, 50, 10, 5)]
    glyphs = [
        Glyph(order, char, (x, y), 0, size, advance, "#000000", (0, 0, 100, 100), 1)
        for order, (char, x, y, size, advance) in enumerate(parts)
    ]
    assert [text.text for text in join_glyphs(glyphs)] == ["∑_i x"]


def test_one_of_a_row_of_sample_sizes_is_no_label():
    figure, axes = chart()
    axes.bar(X, UP)
    for x in X:
        axes.text(x, -0.14, f"n={x + 3}", transform=axes.get_xaxis_transform(), ha="center")
    assert only_panel(figure).x.label is None
