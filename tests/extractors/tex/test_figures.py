import pytest

from tests.extractors.tex.papers import figure, numbered_files, scan

FILLER = r"\relax " * 3000
"""Makes a class as long as a publisher's."""


@pytest.mark.parametrize(
    ("placed", "file"),
    [
        (r"\special{psfile=old.ps hscale=50 angle=-90}", "old.ps"),
        (r"\def\keys{file=old.ps}\epsfile{\keys}", "old.ps"),
        (r"\BoxedEPSF{old.ps scaled 500}", "old.ps"),
        (r"\includegraphics{shot.png}", "shot.png.pdf"),
        (r"\includegraphics{café}", "cafe\u0301.pdf"),
        (r"\includesvg{art/plot}", "svg-inkscape/plot_svg-tex.pdf"),
        (r"\includestandalone{built}", "built.pdf"),
        (r"\setbox0=\hbox{\includegraphics{a}}\includegraphics{x}", "x.pdf"),
    ],
)
def test_graphic_is_found_however_it_is_placed(tmp_path, placed, file):
    outline = scan(tmp_path, rf"\begin{{figure}}{placed}\caption{{One.}}\end{{figure}}", files={file: ""})
    assert numbered_files(outline) == [("1", file)]


def test_dvips_prefers_postscript(tmp_path):
    outline = scan(tmp_path, figure("a"), r"\usepackage[dvips]{graphicx}", {"a.eps": ""})
    assert numbered_files(outline) == [("1", "a.eps")]


def test_tikz_file_given_to_includegraphics_is_a_drawing(tmp_path):
    drawing = r"\begin{tikzpicture}\draw (0,0) -- (1,1);\end{tikzpicture}"
    (found,) = scan(tmp_path, figure("net.tikz"), files={"net.tikz": drawing}).figures
    assert [placed.item.tex for placed in found.graphics] == [drawing]


@pytest.mark.parametrize(
    ("document_class", "body"),
    [
        ("scrartcl", r"\begin{figure}\captionabove{One.}\includegraphics{a}\end{figure}"),
        (
            "scrartcl",
            r"\begin{figure}\begin{captionbeside}{One.}\includegraphics{a}\end{captionbeside}\end{figure}",
        ),
        ("informs3", r"\begin{figure}\FIGURE{\includegraphics{a}}{One.}{}\end{figure}"),
        ("JHEP3", r"\FIGURE{\includegraphics{a}\caption{One.}}"),
        ("JHEP3", r"\EPSFIGURE{a.pdf,width=5cm}{One.}"),
        (
            "article",
            r"\csname figure*\endcsname\includegraphics{a}\caption{One.}\csname endfigure*\endcsname",
        ),
        ("article", rf"\AtEndDocument{{{figure('a', 'One.')}}}"),
    ],
)
def test_other_ways_to_caption_a_figure(tmp_path, document_class, body):
    (found,) = scan(tmp_path, body, head=rf"\documentclass{{{document_class}}}").figures
    assert (found.number, found.files, found.caption) == ("1", ("a.pdf",), "One.")


def test_float_of_the_authors_own_is_a_figure_with_its_own_counter(tmp_path):
    preamble = r"\DeclareFloatingEnvironment{suppfig}\renewcommand\thesuppfig{S\arabic{suppfig}}"
    body = figure("a") + r"\begin{suppfig}\includegraphics{b}\caption{More.}\end{suppfig}" + figure("c")
    assert numbered_files(scan(tmp_path, body, preamble)) == [("1", "a.pdf"), ("S1", "b.pdf"), ("2", "c.pdf")]


def test_figures_of_a_group_share_a_number(tmp_path):
    body = rf"\begin{{subfigures}}{figure('a')}{figure('b')}\end{{subfigures}}{figure('c')}"
    assert [found.number for found in scan(tmp_path, body).figures] == ["1a", "1b", "2"]


def test_elife_supplement_is_a_figure_of_its_own(tmp_path):
    body = r"""See \FIGSUPP[f]{s}.\begin{figure}\includegraphics{a}\caption{One.}
        \figsupp[Short.]{More.\label{figsupp:s}}{\includegraphics{b}}\end{figure}"""
    outline = scan(tmp_path, body + figure("c"), head=r"\documentclass{elife}")
    assert numbered_files(outline) == [("1", "a.pdf"), ("2", "c.pdf"), ("1–figure supplement 1", "b.pdf")]
    assert outline.figures[2].context == ("See Figure 1–figure supplement 1.",)


def test_publishers_class_says_how_appendix_figures_are_numbered(tmp_path):
    appendix = r"""\def\appendix{\if@draft\def\thetable{X}\fi\@addtoreset{figure}{section}
        \renewcommand\thefigure{\thesection\@arabic\c@figure}\ifx\a\b\def\thefigure{X}\fi}"""
    body = rf"{figure('a')}\appendix\section{{More}}{figure('b')}"
    outline = scan(tmp_path, body, files={"house.cls": FILLER + appendix}, head=r"\documentclass{house}")
    assert [found.number for found in outline.figures] == ["1", "A1"]


@pytest.mark.parametrize(
    ("preamble", "files"),
    [
        ("", {"house.cls": rf"{FILLER}\def\@maketitle{{\@title{figure('a')}}}"}),
        (r"\let\@old\@maketitle\def\@maketitle{\@old\@author\input{teaser}}", {"teaser.tex": figure("a")}),
    ],
)
def test_teaser_in_the_title_code_comes_first(tmp_path, preamble, files):
    outline = scan(tmp_path, r"\maketitle" + figure("b"), preamble, files, r"\documentclass{house}")
    assert numbered_files(outline) == [("1", "a.pdf"), ("2", "b.pdf")]


@pytest.mark.parametrize("code", [r"\LoadClass[a4paper]{book}", r"\newcounter{figure}[chapter]"])
def test_long_class_with_chapters_numbers_figures_by_chapter(tmp_path, code):
    files = {"thesis.cls": FILLER + code}
    body = rf"\chapter{{One}}{figure('a')}\appendix\chapter{{More}}{figure('b')}"
    outline = scan(tmp_path, body, files=files, head=r"\documentclass{thesis}")
    assert numbered_files(outline) == [("1.1", "a.pdf"), ("A.1", "b.pdf")]
