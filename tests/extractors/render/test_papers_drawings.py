"""From TeX source to compiled drawings."""

import shutil
import subprocess

import pytest

from extractors.pdf import open_page
from extractors.render import drawing, render_figure
from extractors.render.drawing import compile_file
from extractors.tex import scan_paper
from storage.records.failures import Cause, Refusal
from storage.records.geometry import PageView
from tests.extractors.render.papers import FLAG, GREEN, causes, colour_at, needs, pdf, text_of
from tests.extractors.tex.papers import document, write

pytestmark = needs("pdflatex")

TIKZ = r"\usepackage{tikz}"
WASH = r"\begin{tikzpicture}\node (wash) {Wash};\end{tikzpicture}"
CHART = r"""\begin{tikzpicture}\begin{axis}[OPTIONS]
\addplot coordinates {(0,0) (1,1)};\legend{Wash}\end{axis}\end{tikzpicture}"""
MATPLOTLIB = r"""\begingroup\makeatletter\begin{pgfpicture}\pgfsys@transformshift{1pt}{1pt}
\pgftext{Wash $\mathdefault{1}$}\end{pgfpicture}\makeatother\endgroup"""


def floated(content):
    return rf"\begin{{figure}}{content}\caption{{Shown.}}\end{{figure}}"


def last_figure(folder, files):
    root = folder / "paper"
    write(root, files)
    outline = scan_paper(root)
    return render_figure(outline.figures[-1], root, outline.preamble, scratch=folder)


@pytest.mark.parametrize(
    ("package", "content"),
    [
        ("forest", r"\begin{forest}[Wash [a][b]]\end{forest}"),
        ("tikz-cd", r"\[\begin{tikzcd}\text{Wash}\arrow[r]&B\end{tikzcd}\]"),
        ("circuitikz", r"\begin{circuitikz}\draw (0,0) to[R=Wash] (2,0);\end{circuitikz}"),
        ("quantikz", r"\begin{quantikz}&\gate{\text{Wash}}&\qw\end{quantikz}"),
        ("xypic", r"$\xymatrix@C=1cm{\text{Wash}\ar[r]&B}$"),
        ("tikz", r"\tikz[scale=2]\node{Wash};"),
        ("pgf", r"\input{plot.pgf}"),
    ],
)
def test_each_kind_of_drawing_is_compiled(tmp_path, package, content):
    if not subprocess.run(["kpsewhich", f"{package}.sty"], capture_output=True, check=False).stdout:
        pytest.skip(f"{package} is not installed")
    main = document(floated(content), rf"\usepackage{{amsmath,{package}}}")
    rendered = last_figure(tmp_path, {"main.tex": main, "plot.pgf": MATPLOTLIB})
    assert rendered.problems == ()
    assert "Wash" in text_of(rendered.graphics[0])


@needs("gnuplot")
@needs("gs")
def test_epslatex_plot_has_its_labels(tmp_path):
    (tmp_path / "paper").mkdir()
    script = "set terminal epslatex color; set output 'plot.tex'; set xlabel 'Wash'; plot x"
    subprocess.run([shutil.which("gnuplot"), "-e", script], cwd=tmp_path / "paper", check=True)
    main = document(floated(r"\input{plot}"), r"\usepackage{graphicx,color}")
    rendered = last_figure(tmp_path, {"main.tex": main})
    assert rendered.problems == ()
    assert "Wash" in text_of(rendered.graphics[0])


def test_named_legend_stands_where_the_figure_refers_to_it(tmp_path):
    content = r"\ref{key}\\" + CHART.replace("OPTIONS", "legend to name=key")
    rendered = last_figure(tmp_path, {"main.tex": document(floated(content), r"\usepackage{pgfplots}")})
    legend, chart = rendered.graphics
    assert (text_of(legend), "Wash" in text_of(chart)) == ("Wash", False)
    assert legend.box[3] < chart.box[1]


def test_drawing_may_use_a_node_of_an_earlier_one(tmp_path):
    later = r"\begin{tikzpicture}\node at (wash.east) {Dry};\end{tikzpicture}"
    rendered = last_figure(tmp_path, {"main.tex": document(floated(WASH) + floated(later), TIKZ)})
    assert (rendered.problems, text_of(rendered.graphics[0])) == ((), "Dry")


def test_drawing_of_a_supplement_has_its_preamble(tmp_path):
    supplement = document(floated(r"\tikz\node{\word};"), TIKZ + r"\def\word{Dry}")
    rendered = last_figure(
        tmp_path, {"main.tex": document(floated(WASH), TIKZ), "supplement.tex": supplement}
    )
    assert text_of(rendered.graphics[0]) == "Dry"


@pytest.mark.parametrize(("path", "is_read"), [("../word", True), ("../../word", False)])
def test_drawing_may_go_up_a_folder_but_not_out_of_the_paper(tmp_path, path, is_read):
    (tmp_path / "word.tex").write_text("Dry")
    main = document(floated(rf"\tikz\node{{Wash \input{{{path}}}}};"), TIKZ)
    rendered = last_figure(tmp_path, {"src/main.tex": main, "word.tex": "Dry"})
    assert any(each and each.pdf and "Dry" in text_of(each) for each in rendered.graphics) == is_read


def test_reflected_picture_is_mirrored(tmp_path):
    main = document(floated(r"\reflectbox{\includegraphics{a}}"), r"\usepackage{graphicx}")
    assert colour_at(last_figure(tmp_path, {"main.tex": main, "a.pdf": pdf(FLAG)}).image, 0.25, 0.25) == GREEN


def test_all_runs_on_a_drawing_share_one_time_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(drawing, "TOTAL_TIME", 1)
    main = document(floated(r"\tikz{\loop\iftrue\repeat}"), TIKZ)
    assert causes(last_figure(tmp_path, {"main.tex": main})) == [Cause.TIMEOUT]


@pytest.mark.parametrize(
    "source",
    [
        document(WASH, r"\usetikzlibrary{calc}", r"\documentclass[tikz,border=2pt]{standalone}"),
        "% A chart.\n\\definecolor{c}{rgb}{1,0,0}\n\n" + CHART.replace("OPTIONS", "draw=c"),
        r"\tikz{\node (a) {};\node[right=of a,diamond] {Wash};}",
        MATPLOTLIB,
    ],
    ids=["standalone", "pgfplots", "libraries", "pgf"],
)
def test_figure_file_is_compiled_on_its_own(tmp_path, source):
    write(tmp_path, {"figure.tex": source})
    with open_page(compile_file(tmp_path / "figure.tex"), PageView()) as page:
        assert "Wash" in page.get_textpage().get_text_range()


@pytest.mark.parametrize("content", [r"\unknown", r"\input{../word}"])
def test_figure_file_with_an_error_is_refused(tmp_path, content):
    write(tmp_path, {"inner/figure.tikz": rf"\tikz\node{{Wash {content}}};", "word.tex": "Dry"})
    with pytest.raises(Refusal) as refused:
        compile_file(tmp_path / "inner/figure.tikz")
    assert refused.value.problem.cause == Cause.TEX_ERROR
