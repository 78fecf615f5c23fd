import pytest

from extractors.tex import scan_paper
from storage.records.failures import Cause, Refusal
from tests.extractors.tex.papers import causes, document, figure, numbered_files, scan, write


def test_folder_without_a_document_is_refused(tmp_path):
    write(tmp_path, {"notes.tex": "% \\documentclass{article}\nNotes."})
    with pytest.raises(Refusal) as refusal:
        scan_paper(tmp_path)
    assert refusal.value.problem.cause == Cause.NO_MAIN_FILE


def test_paper_is_chosen_over_longer_side_documents_and_its_supplement_follows(tmp_path):
    long = figure("c") + "Words. " * 500
    write(
        tmp_path,
        {
            "src/paper.tex": document(figure("../a")),
            "src/supplement.tex": document(long, r"\renewcommand\thefigure{S\arabic{figure}}"),
            "rebuttal.tex": document(long),
            "plot.tex": document(long, head=r"\documentclass{standalone}"),
            "a.pdf": "",
            "src/c.pdf": "",
        },
    )
    outline = scan_paper(tmp_path)
    assert (outline.main_file, outline.preamble.folder) == ("src/paper.tex", "src")
    assert numbered_files(outline) == [("1", "a.pdf"), ("S1", "src/c.pdf")]


def test_old_readme_names_the_main_file(tmp_path):
    files = {"00README.XXX": "real.tex toplevelfile\n", "real.tex": document(figure("b"))}
    assert scan(tmp_path, figure("a") * 3, files=files).main_file == "real.tex"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_usual_encodings_are_read(tmp_path, encoding):
    files = {"main.tex": document(figure("a", "Café – Müller’s í")).encode(encoding)}
    assert scan(tmp_path, "", files=files).figures[0].caption == "Café – Müller’s í"


def test_missing_graphic_is_its_figures_problem(tmp_path):
    outline = scan(tmp_path, figure("absent") + figure("a"))
    assert [[problem.cause for problem in found.problems] for found in outline.figures] == [
        [Cause.MISSING_FILE],
        [],
    ]
    assert outline.problems == ()


@pytest.mark.parametrize(
    "command",
    [
        r"\input{../outside}",
        r"\input{OUTSIDE}",
        r"\import{../}{outside}",
        r"\includegraphics{../outside.tex}",
    ],
)
def test_nothing_outside_the_folder_is_read(tmp_path, command):
    write(tmp_path, {"outside.tex": figure("b")})
    outline = scan(tmp_path / "paper", command.replace("OUTSIDE", str(tmp_path / "outside")) + figure("a"))
    assert numbered_files(outline) == [("1", "a.pdf")]
    assert causes(outline) == [Cause.UNSAFE_PATH]


def test_input_loop_is_cut_and_reported(tmp_path):
    outline = scan(
        tmp_path, r"\input{one}", files={"one.tex": r"\input{two}" + figure("a"), "two.tex": r"\input{one}"}
    )
    assert numbered_files(outline) == [("1", "a.pdf")]
    assert causes(outline) == [Cause.INPUT_LOOP]


@pytest.mark.parametrize(
    "runaway",
    [
        r"\def\x{\x}\x",
        r"\def\x{\x\x}\x",
        r"\def\x#1{\x{#1#1}}\x{a}",
        r"\def\x{\mbox{\x}}\x",
        r"\def\x{{\x}}\x",
        r"\def\x{\csname\x\endcsname}\x",
        r"\foreach\n in {1,...,99999999}{x}",
    ],
)
def test_runaway_macro_is_reported_and_scanning_goes_on(tmp_path, runaway):
    outline = scan(tmp_path, f"{figure('a')}{runaway}\n\n{figure('b')}")
    assert numbered_files(outline) == [("1", "a.pdf"), ("2", "b.pdf")]
    assert causes(outline) == [Cause.OVER_LIMIT]


def test_spent_budget_keeps_the_figures_found_so_far(tmp_path):
    outline = scan(tmp_path, figure("a") + r"\def\x{ab}" + r"\edef\x{\x\x}" * 40 + figure("b"))
    assert numbered_files(outline)[0] == ("1", "a.pdf")
    assert set(causes(outline)) == {Cause.OVER_LIMIT}


def test_graphic_is_found_through_the_folder_of_the_current_file(tmp_path):
    files = {"parts/one/item.tex": figure(r"\currfiledir plot"), "parts/one/plot.png": ""}
    assert numbered_files(scan(tmp_path, r"\input{parts/one/item}", files=files)) == [
        ("1", "parts/one/plot.png")
    ]
