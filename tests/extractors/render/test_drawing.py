import pytest

from extractors.outline import Drawing, Picture
from storage.records.failures import Cause
from tests.extractors.render.papers import (
    EPS,
    FLAG,
    RED,
    TIKZ,
    causes,
    colour_at,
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


def test_without_tex_an_overlay_gives_its_picture(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    rendered = render(tmp_path, {"a.pdf": pdf(FLAG)}, node("label", pictures=(Picture("a.pdf"),)))
    assert (causes(rendered), rendered.missing_programs) == ([Cause.MISSING_PROGRAM], ("pdflatex",))
    assert rendered.graphics[0].overlaid
