"""From TeX source to the places of a figure's graphics."""

import pytest

from extractors.render.layout import lay_out
from extractors.render.records import Extent
from tests.extractors.tex.papers import scan

SQUARE = Extent((0, 0, 100, 100), (0, 0, 100, 100))
PADDED = Extent((0, 0, 100, 100), (20, 20, 80, 80))
PAGE = r"\setlength\textwidth{400bp}"


def picture(width="50bp"):
    return rf"\includegraphics[width={width}]{{a}}"


def laid(root, content, *, float_="figure", preamble=PAGE, extent=SQUARE, **keywords):
    source = rf"\begin{{{float_}}}{content}\caption{{Shown.}}\end{{{float_}}}"
    (figure,) = scan(root, source, preamble, **keywords).figures
    return lay_out(figure.body, [extent] * len(figure.graphics))


def places(root, content, **keywords):
    return [part.box for part in laid(root, content, **keywords) if isinstance(part.content, int)]


def row_lengths(boxes):
    tops = [box[1] for box in boxes]
    return [tops.count(top) for top in sorted(set(tops))]


def middle(box, axis):
    return (box[axis] + box[axis + 2]) / 2


def test_a_wide_float_keeps_the_width_of_a_column(tmp_path):
    head = r"\documentclass[twocolumn]{article}"
    assert row_lengths(places(tmp_path, picture(r".5\columnwidth") * 4, float_="figure*", head=head)) == [4]


@pytest.mark.parametrize(
    ("preamble", "width"),
    [
        (r"\usepackage[margin=1.5in]{geometry}", 396),
        (r"\usepackage[a4paper,left=50bp,right=45.276bp]{geometry}", 500),
        (r"\usepackage[margin=1in]{geometry}\geometry{hmargin={100bp,12bp}}", 500),
        (r"\usepackage[total={5in,8in}]{geometry}", 360),
        (r"\usepackage{geometry}", 428.4),
    ],
)
def test_geometry_sets_the_width_of_the_text(tmp_path, preamble, width):
    (box,) = places(tmp_path, picture(r"\textwidth"), preamble=preamble)
    assert box[2] - box[0] == pytest.approx(width)


@pytest.mark.parametrize(
    ("content", "lengths"),
    [
        (r"\hspace{60bp}".join([picture("120bp")] * 4), [2, 2]),
        (r"\hskip -30bp ".join([picture("120bp")] * 4), [4]),
        (picture("106bp") * 4, [4]),
        (picture("106bp") * 6, [3, 3]),
        (picture("230bp") * 2, [2]),
        (r"\centering" + picture("230bp") * 2, [1, 1]),
        (rf"{picture()}\[{picture()}\]{picture()}\begin{{align*}}{picture()}\end{{align*}}", [1, 1, 1, 1]),
    ],
    ids=["space", "negative space", "a little overfull", "no space", "justified", "centred", "displayed"],
)
def test_rows_wrap_where_graphics_and_space_fill_the_line(tmp_path, content, lengths):
    assert row_lengths(places(tmp_path, content)) == lengths


def test_fill_pushes_graphics_to_the_edges(tmp_path):
    first, second = places(tmp_path, rf"\centering{picture()}\hfill{picture()}")
    assert (first[0], second[2]) == (0, 400)


@pytest.mark.parametrize(("command", "left"), [("", 0), (r"\centering", 175), (r"\raggedleft", 350)])
def test_rows_are_flush_as_the_author_asks(tmp_path, command, left):
    assert places(tmp_path, command + picture())[0][0] == left


@pytest.mark.parametrize(("space", "axis"), [(r"\hspace{LENGTH}", 0), (r"\\\vspace{LENGTH}", 1)])
def test_negative_space_takes_margins_but_hides_nothing(tmp_path, space, axis):
    def gap(length):
        first, second = places(tmp_path, space.replace("LENGTH", length).join([picture()] * 2), extent=PADDED)
        return second[axis] - first[axis + 2]

    assert gap("0bp") > gap("-10bp") > gap("-40bp") > 0


def test_headings_in_boxes_stand_over_their_graphics(tmp_path):
    headings = r"\makebox[120bp]{In}\makebox[120bp]{Ours}\\"
    first, second, *graphics = (part.box for part in laid(tmp_path, headings + picture("120bp") * 2))
    assert [middle(box, 0) for box in (first, second)] == pytest.approx([middle(box, 0) for box in graphics])


def test_cell_over_two_rows_stands_beside_both(tmp_path):
    rows = rf"\multirow{{2}}{{*}}{{{picture('104bp')}}}&{picture()}\\&{picture()}"
    tall, upper, lower = places(tmp_path, rf"\begin{{tabular}}{{cc}}{rows}\end{{tabular}}")
    assert (tall[1], tall[3]) == pytest.approx((upper[1], lower[3]))


def test_cell_does_not_reach_over_a_filled_one(tmp_path):
    rows = rf"\multirow{{9}}{{*}}{{{picture()}}}\\{picture()}"
    upper, lower = places(tmp_path, rf"\begin{{tabular}}{{c}}{rows}\end{{tabular}}")
    assert upper[3] < lower[1]


@pytest.mark.parametrize(
    ("opening", "widths"),
    [
        (r"{tabular}{@{}p{50bp}*{1}{>{\centering}m{100bp}}}", [50, 100]),
        (r"{tabularx}{300bp}{XX}", [150, 150]),
    ],
)
def test_line_width_in_a_cell_is_that_of_its_column(tmp_path, opening, widths):
    cell, name = picture(r"\linewidth"), opening[: opening.index("}") + 1]
    boxes = places(tmp_path, rf"\begin{opening}{cell}&{cell}\end{name}")
    assert [box[2] - box[0] for box in boxes] == widths


def test_raised_box_leaves_the_baseline(tmp_path):
    first, second = places(tmp_path, rf"{picture()}\raisebox{{20bp}}{{{picture()}}}")
    assert first[3] - second[3] == 20


def test_space_at_the_top_of_minipages_lines_up_their_tops(tmp_path):
    pages = (
        rf"\begin{{minipage}}[t]{{99bp}}\vspace{{0pt}}{picture(w)}\end{{minipage}}" for w in ("9bp", "80bp")
    )
    assert row_lengths(places(tmp_path, "".join(pages))) == [2]


def test_script_letters_that_the_font_lacks_are_set_plain(tmp_path):
    assert laid(tmp_path, rf"{picture()}$\mathcal{{Y}}$")[1].content.lines == ("Y",)


def test_heading_wraps_at_the_width_of_its_narrow_column(tmp_path):
    heading, _ = laid(tmp_path, rf"\parbox{{35bp}}{{Ours, large\\{picture('35bp')}}}")
    assert heading.content.lines == ("Ours,", "large")


def test_space_inside_a_formula_does_not_part_it(tmp_path):
    parts = laid(tmp_path, rf"{picture()}\\$\alpha\quad\beta$\quad next")
    assert [part.content.lines for part in parts[1:]] == [("α β",), ("next",)]
