import pytest

from extractors.outline import Block, Break, Drawing, Grid, Label, Picture
from tests.extractors.tex.papers import numbered_files, scan

A, B, C = (rf"\includegraphics{{{name}}}" for name in "abc")


def body_of(root, content, **keywords):
    source = rf"\begin{{figure}}{content}\caption{{Shown.}}\end{{figure}}"
    return scan(root, source, r"\setlength\textwidth{400bp}", **keywords).figures[0].body


def test_widths_follow_the_box_around_them(tmp_path):
    content = r"""\begin{subfigure}[b]{.5\textwidth}
        \includegraphics[width=\dimexpr.5\linewidth-10bp\relax]{a}\caption{Left}\end{subfigure}"""
    panel = Block((Picture("a.pdf", width=90),), 200, "(a) Left", "bottom", flush="left")
    assert body_of(tmp_path, content) == Block((panel,), 400, flush="left")


def test_a_column_is_under_half_of_a_two_column_page(tmp_path):
    assert body_of(tmp_path, A, head=r"\documentclass[twocolumn]{article}").width == 191


def test_line_ends_and_blank_lines_end_rows(tmp_path):
    items = body_of(tmp_path, f"\\centering\n\n{A}\\\\[2mm]{B} (b)\n\n\n{C}").items
    assert items == (Picture("a.pdf"), Break(), Picture("b.pdf"), Label("(b)"), Break(), Picture("c.pdf"))


def test_thickness_of_a_frame_is_not_printed(tmp_path):
    assert body_of(tmp_path, r"\linethickness{1.1pt}" + A).items == (Picture("a.pdf"),)


def test_tabular_keeps_its_cells_and_turned_headings(tmp_path):
    content = (
        rf"\begin{{tabular}}{{cc}}\rotatebox{{90}}{{R\&D}}&{A}\\\multicolumn{{2}}{{c}}{{{B}}}\end{{tabular}}"
    )
    (grid,) = body_of(tmp_path, content).items
    assert isinstance(grid, Grid)
    assert [[(cell.content.items, cell.columns) for cell in row] for row in grid.rows] == [
        [((Label("R&D", 90),), 1), ((Picture("a.pdf"),), 1)],
        [((Picture("b.pdf"),), 2)],
    ]


def test_graphics_options_are_read_in_postscript_points(tmp_path):
    content = r"\includegraphics[page=2,trim={1in 0 2 72.27pt},clip,height=1in,angle=-90]{a}"
    assert body_of(tmp_path, content).items == (
        Picture("a.pdf", 2, (72, 0, 2, 72), clip=True, angle=-90, height=72, sized_before_turning=True),
    )


def test_drawing_keeps_its_source_its_files_and_the_definitions_in_force(tmp_path):
    tex = r"\begin{tikzpicture}\node{\includegraphics{\file}};\end{tikzpicture}"
    (drawing,) = body_of(tmp_path, r"{\def\gone{}}\def\file{a}\tikzset{x/.style={red}}" + tex).items
    assert drawing == Drawing(tex, 400, (Picture("a.pdf"),), drawing.setup, drawing.preamble)
    assert r"\def\file {a}" in drawing.setup
    assert r"\tikzset{x/.style={red}}" in drawing.setup
    assert "gone" not in drawing.setup


@pytest.mark.parametrize(
    ("head", "content"),
    [
        ("article", rf"\subfigure[One]{{{A}}}\subfloat[List][Two]{{{B}}}"),
        ("aastex631", r"\gridline{\fig{a}{.4\textwidth}{(a) One}\fig{b}{.4\textwidth}{(b) Two}}"),
        ("article", rf"\parbox{{1cm}}{{{A}\caption*{{(a) One}}}}\parbox{{1cm}}{{{B}\caption*{{(b) Two}}}}"),
        ("article", rf"{A}\subcaption{{One}}{B}\subcaption{{Two}}"),
    ],
)
def test_each_panel_has_its_subcaption(tmp_path, head, content):
    source = rf"\begin{{figure}}{content}\caption{{Both.}}\end{{figure}}"
    (found,) = scan(tmp_path, source, head=rf"\documentclass{{{head}}}").figures
    assert [(each.item.file, each.subcaption) for each in found.graphics] == [
        ("a.pdf", "(a) One"),
        ("b.pdf", "(b) Two"),
    ]


@pytest.mark.parametrize(
    "source",
    [
        rf"\begin{{figure}}{A}\caption{{x}}{B}\caption{{y}}\end{{figure}}",
        rf"\begin{{figure}}\caption{{x}}{A}\caption{{y}}{B}\end{{figure}}",
        rf"\begin{{figure}}{A}{B}\\\parbox{{1cm}}{{\caption{{x}}}}\parbox{{1cm}}{{\caption{{y}}}}\end{{figure}}",
        rf"\begin{{figure}}{C}\captionof{{table}}{{t}}{A}\caption{{x}}{B}\caption{{y}}\end{{figure}}",
        rf"{C}{'Prose. ' * 20}{A}\captionof{{figure}}{{x}}{B}\captionof{{figure}}{{y}}{C}",
        rf"\sbox\kept{{{B}}}\begin{{figure}}{A}\caption{{x}}\usebox\kept\caption{{y}}\end{{figure}}",
        rf"\begin{{algorithm}}{C}\caption{{z}}\end{{algorithm}}\begin{{figure}}\plotone{{a}}\caption{{x}}"
        rf"\end{{figure}}\begin{{widefigure}}{B}\caption{{y}}\end{{widefigure}}",
        rf"\author{{Ada Byron\\{A}\captionof{{figure}}{{x}}}}\maketitle\begin{{figure}}{B}\caption{{y}}\end{{figure}}",
        rf"\twocolumn[{{\renewcommand\twocolumn[1][]{{#1}}\maketitle\begin{{center}}\captionsetup{{type=figure}}"
        rf"{A}\caption{{x}}\end{{center}}}}]\begin{{figure}}{B}\caption{{y}}\end{{figure}}",
    ],
)
def test_each_caption_gets_its_own_graphics(tmp_path, source):
    assert numbered_files(scan(tmp_path, source)) == [("1", "a.pdf"), ("2", "b.pdf")]


def test_continued_float_goes_on_lettering(tmp_path):
    source = "".join(
        rf"\begin{{figure}}{start}\subfloat[x]{{{A}}}\caption{{y}}\end{{figure}}"
        for start in ("", r"\ContinuedFloat")
    )
    figures = scan(tmp_path, source).figures
    assert [(found.number, found.graphics[0].subcaption) for found in figures] == [
        ("1", "(a) x"),
        ("1", "(b) x"),
    ]


def test_teaser_strip_spans_both_columns(tmp_path):
    source = rf"\begin{{strip}}{A}\captionof{{figure}}{{x}}\end{{strip}}"
    assert scan(tmp_path, source, head=r"\documentclass{IEEEtran}").figures[0].body.width == 504
