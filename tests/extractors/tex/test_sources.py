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
        r"\IfFileExists{../outside.tex}{}{}",
        r"{\graphicspath{{../}}\includegraphics{outside.tex}}",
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
        r"\whiledo{1<2}{}",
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


@pytest.mark.parametrize("line_end", ["\n", "\r"])
@pytest.mark.parametrize(
    ("option", "codec", "words"),
    [
        ("latin1", "latin1", "Café ±5 µm"),
        ("latin2", "iso8859-2", "Łódź Erdős"),
        ("latin9", "iso8859-15", "5 € œuvre"),
        ("cp1251", "cp1251", "График роста"),
        ("koi8-r", "koi8-r", "График роста"),
        ("applemac", "mac-roman", "Café Müller"),
    ],
)
def test_declared_encoding_holds_for_every_file(tmp_path, option, codec, words, line_end):
    sources = {
        "main.tex": document(figure("a", words) + "% Next:\n\\input{part}", r"\input{setup}"),
        "setup.tex": rf"\usepackage[{option}]{{inputenc}}",
        "part.tex": figure("b", words),
    }
    files = {name: text.replace("\n", line_end).encode(codec) for name, text in sources.items()}
    assert [found.caption for found in scan(tmp_path, "", files=files).figures] == [words, words]


def test_decoded_preamble_is_handed_on_as_utf8(tmp_path):
    assert "[utf8]{inputenc}" in scan(tmp_path, "", r"\usepackage[latin1]{inputenc}").preamble.tex


def test_file_that_only_inputs_its_class_and_body_is_the_main_file(tmp_path):
    write(
        tmp_path,
        {
            "final.tex": r"\input{head}\input{body}",
            "head.tex": r"\documentclass{article}\def\name{a}",
            "body.tex": document(figure(r"\name"), head=""),
            "a.pdf": "",
        },
    )
    assert numbered_files(scan_paper(tmp_path)) == [("1", "a.pdf")]


def test_marked_up_comparison_of_two_versions_is_not_the_paper(tmp_path):
    marked = document(figure("b") * 3, r"\providecommand{\DIFadd}[1]{#1}")
    write(tmp_path, {"v2.tex": document(figure("a")), "v1-v2.tex": marked})
    assert scan_paper(tmp_path).main_file == "v2.tex"


def test_name_without_braces_takes_shorthands_and_ends_at_a_command(tmp_path):
    files = {"parts/one.tex": figure("a"), "two.tex": figure("b")}
    outline = scan(tmp_path, r"\def\dir{parts}\input \dir/one\clearpage\input two\relax", files=files)
    assert numbered_files(outline) == [("1", "a.pdf"), ("2", "b.pdf")]


def test_nested_import_also_looks_in_the_folders_around_it(tmp_path):
    files = {"p/one.tex": r"\subimport{q/}{two}", "p/q/two.tex": figure("z"), "p/z.pdf": ""}
    assert numbered_files(scan(tmp_path, r"\import{p/}{one}", files=files)) == [("1", "p/z.pdf")]


def test_options_of_documentstyle_load_local_styles(tmp_path):
    files = {"mine.sty": rf"\def\chart{{{figure('a')}}}"}
    outline = scan(tmp_path, r"\chart", files=files, head=r"\documentstyle[12pt,mine]{article}")
    assert numbered_files(outline) == [("1", "a.pdf")]


def test_percent_sign_does_not_hide_the_end_of_a_listing(tmp_path):
    outline = scan(tmp_path, "\\begin{verbatim}\n50% \\end{verbatim}\n" + figure("a"))
    assert numbered_files(outline) == [("1", "a.pdf")]


@pytest.mark.parametrize("body", [figure("a", "word " * 5000), r"Figure 1 " + "word " * 5000 + figure("a")])
def test_cut_caption_or_paragraph_is_its_figures_problem(tmp_path, body):
    assert [problem.cause for problem in scan(tmp_path, body).figures[0].problems] == [Cause.OVER_LIMIT]


def test_runaway_title_is_reported(tmp_path):
    assert causes(scan(tmp_path, figure("a"), r"\def\x{\x}\title{\x}")) == [Cause.OVER_LIMIT]


@pytest.mark.parametrize(
    ("readme", "cause"),
    [
        ('{"sources": [{"filename": "real.tex", "usage": "toplevel"},]}', Cause.TEX_ERROR),
        ('{"sources": [{"filename": "absent.tex", "usage": "toplevel"}]}', Cause.MISSING_FILE),
        ('{"sources": [{"filename": "../main.tex", "usage": "toplevel"}]}', Cause.UNSAFE_PATH),
    ],
)
def test_readme_that_cannot_be_followed_is_reported(tmp_path, readme, cause):
    outline = scan(tmp_path, figure("a"), files={"00README.json": readme})
    assert (outline.main_file, causes(outline)) == ("main.tex", [cause])


PAPER = figure("a") + r"As \cite{one} shows. " * 20


@pytest.mark.parametrize(
    ("main", "other", "text"),
    [
        ("Template.tex", "draft.tex", "Earlier words."),
        ("diffusion.tex", "notes.tex", "Some notes."),
        ("recovery.tex", "notes.tex", "Some notes."),
        ("paper.tex", "template.tex", PAPER * 2 + "Put your text here."),
        ("paper.tex", "sample.tex", "Words. " * 500),
        ("paper.tex", "main.tex", PAPER * 2 + "Lorem ipsum dolor sit amet."),
        ("paper.tex", "paper_redline.tex", PAPER * 2),
    ],
    ids=range(7),
)
def test_a_template_is_known_by_its_text_and_a_side_document_by_whole_words(tmp_path, main, other, text):
    write(tmp_path, {main: document(PAPER), other: document(text), "a.pdf": ""})
    assert scan_paper(tmp_path).main_file == main
