import pytest
from PIL import ImageChops, ImageStat

from extractors.outline import Drawing, Picture
from storage.records.failures import Cause
from tests.extractors.render.papers import (
    EPS,
    FLAG,
    RED,
    TIKZ,
    causes,
    colour_at,
    decoded,
    misplaced_share,
    needs,
    pdf,
    render,
    text_of,
)


def node(content, **options):
    return Drawing(rf"\begin{{tikzpicture}}\node[draw] {{{content}}};\end{{tikzpicture}}", 300, **options)


@needs("pdflatex")
def test_drawing_uses_the_preamble_the_setup_and_the_files_of_the_paper(tmp_path):
    drawing = node(r"\first{} \second{} \input{third}", setup=r"\def\second{two}")
    rendered = render(tmp_path, {"third.tex": b"three"}, drawing, preamble=TIKZ + r"\def\first{one}")
    assert text_of(rendered.graphics[0]) == "one two three"
    assert misplaced_share(rendered, rendered.graphics[0]) < 0.003
    assert [path.name for path in tmp_path.glob("*/*")] == ["third.tex"]


@needs("pdflatex")
def test_drawing_gives_the_same_bytes_in_any_folder(tmp_path):
    files, drawing = {"a.pdf": pdf(FLAG)}, node(r"\includegraphics{a} \pdfuniformdeviate 100000")
    first, second = (render(tmp_path / name, files, drawing) for name in ("one", "other"))
    assert first.graphics[0].pdf and first == second


@needs("pdflatex")
@pytest.mark.parametrize(
    "preamble",
    [
        r"\documentclass[final]{absent}\venue{Stray text}\author{A \and B}\maketitle",
        TIKZ + r"\usepackage[option]{absent}",
        TIKZ + r"\usepackage{fontspec}\setmainfont{Absent}",
        TIKZ + r"Stray\newpage\AtBeginDocument{Cover\newpage}",
        TIKZ + r"\usetikzlibrary{external}\tikzexternalize",
    ],
    ids=["absent class", "absent package", "other engine", "cover page", "externalized"],
)
def test_drawing_survives_its_preamble(tmp_path, preamble):
    rendered = render(tmp_path, {}, node("Wash"), preamble=preamble)
    assert (rendered.problems, text_of(rendered.graphics[0])) == ((), "Wash")


@needs("pdflatex")
def test_drawing_with_an_error_is_shown_but_not_given_to_the_reader(tmp_path):
    rendered = render(tmp_path, {}, node(r"Wash \unknown"))
    assert rendered.problems[0].message == r"inline drawing 1: Undefined control sequence \unknown"
    assert rendered.image and rendered.graphics[0].pdf is None


@needs("pdflatex")
def test_reference_inside_a_drawing_is_resolved(tmp_path):
    rendered = render(tmp_path, {}, node(r"\refstepcounter{table}\label{t}see \ref{t}"))
    assert text_of(rendered.graphics[0]) == "see 1"


@needs("pdflatex")
def test_overlay_finds_the_node_of_a_remembered_picture(tmp_path):
    tex = (
        r"\tikz[remember picture]\node[fill=blue,minimum size=2cm] (a) {};\hspace{2cm}\rule{2cm}{2cm}"
        r"\tikz[remember picture,overlay]\fill[red] (a) circle (5mm);"
    )
    assert colour_at(render(tmp_path, {}, Drawing(tex, 300)).image, 1 / 6, 0.5) == RED


@needs("pdflatex")
def test_named_legend_stays_with_its_chart(tmp_path):
    axis = r"\begin{axis}[legend to name=shared]\addplot coordinates {(0,0) (1,1)};\legend{Adam}\end{axis}"
    drawing = Drawing(rf"\begin{{tikzpicture}}{axis}\end{{tikzpicture}}", 300, legends=("shared",))
    rendered = render(tmp_path, {}, drawing, preamble=TIKZ + r"\usepackage{pgfplots}")
    assert "Adam" in text_of(rendered.graphics[0])


@needs("pdflatex")
@pytest.mark.parametrize(
    ("options", "picture"),
    [
        ("trim=10 60 30 5,clip,angle=90", Picture("a.pdf", trim=(10, 60, 30, 5), clip=True, angle=90)),
        ("viewport=20 70 90 190,clip", Picture("a.pdf", viewport=(20, 70, 90, 190), clip=True)),
        ("angle=30", Picture("a.pdf", angle=30)),
    ],
)
def test_options_of_a_picture_act_as_in_pdftex(tmp_path, options, picture):
    files = {"a.pdf": pdf(FLAG, box="-50 -50 300 200", entries="/CropBox[0 0 200 100]/Rotate 270")}
    items = picture, Drawing(rf"\includegraphics[{options}]{{a.pdf}}", 300)
    images = [decoded(render(tmp_path, files, item).image) for item in items]
    ours, printed = (image.crop(ImageChops.invert(image).getbbox()) for image in images)
    assert ours.width / ours.height == pytest.approx(printed.width / printed.height, rel=0.02)
    difference = ImageChops.difference(ours.resize((50, 50)), printed.resize((50, 50)))
    assert max(ImageStat.Stat(difference).mean) < 12


@needs("pdflatex")
@needs("gs")
def test_drawing_may_place_an_eps_file(tmp_path):
    rendered = render(
        tmp_path, {"a.eps": EPS}, node(r"\includegraphics{a.eps}", pictures=(Picture("a.eps"),))
    )
    assert (rendered.problems, colour_at(rendered.image, 0.25, 0.5)) == ((), RED)


@needs("pdflatex")
@pytest.mark.parametrize(
    "command", [r"\input{PATH}", r"\input{../private.tex}", r"\immediate\pdfobj stream file {PATH}"]
)
def test_drawing_cannot_read_outside_the_paper(tmp_path, command):
    private = tmp_path / "private.tex"
    private.write_text("private")
    rendered = render(tmp_path, {}, node("Wash " + command.replace("PATH", str(private))))
    assert rendered.problems
    assert not any(graphic and graphic.pdf for graphic in rendered.graphics)


@needs("pdflatex")
@pytest.mark.parametrize("command", [r"\immediate\openout5=PATH ", r"\immediate\write18{touch PATH}"])
def test_drawing_cannot_write_outside_its_scratch_folder(tmp_path, command):
    target = tmp_path / "written.tex"
    render(tmp_path, {}, node("Wash " + command.replace("PATH", str(target))))
    assert not target.exists()


@needs("pdflatex")
def test_without_landlock_a_drawing_that_read_outside_is_discarded(tmp_path, monkeypatch):
    (tmp_path / "landlock.py").write_text(
        "FSAccess, LandlockError = None, OSError\ndef Ruleset(): raise LandlockError"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    (tmp_path / "private.pdf").write_bytes(pdf(FLAG))
    drawing = node(rf"Wash \immediate\pdfobj stream file {{{tmp_path}/private.pdf}}")
    rendered = render(tmp_path, {}, drawing)
    assert (rendered.image, causes(rendered)) == (None, [Cause.UNSAFE_PATH])


def test_without_tex_an_overlay_gives_its_picture(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    rendered = render(tmp_path, {"a.pdf": pdf(FLAG)}, node("label", pictures=(Picture("a.pdf"),)))
    assert (causes(rendered), rendered.missing_programs) == ([Cause.MISSING_PROGRAM], ("pdflatex",))
    assert rendered.graphics[0].overlaid
