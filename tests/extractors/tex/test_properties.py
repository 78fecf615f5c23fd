import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.structure import measure
from extractors.tex.commands import BUILTINS
from tests.corpus import CORPUS, needs_corpus
from tests.extractors.tex.papers import figure, numbered_files, scan

SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
COMMANDS = [
    rf"\begin{name}" if name.startswith("{") else f"\\{name} " for name in BUILTINS if "cm@" not in name
]
PIECES = [
    *"{}[]$&#^_%\\~*=,. \na1-",
    *("\n\n", "{a}", "{figure}", "#1", "9pt", r"\x ", r"\linewidth ", r"\frac", r"\'", r"\ref{a}"),
    *(r"\begin{figure}", r"\end{figure}", r"\begin{tabular}", r"\subfloat", r"\caption{", r"\author"),
    *(
        r"\loop",
        r"\repeat",
        r"\@for\x:=",
        r"\do",
        r"\hbox{",
        r"\footnote",
        r"\tag",
        " in ",
        r"\begin{verbatim}",
    ),
]
WORDS = [
    *("Growth", "is", "in", r"\cref{f}", r"\begin{figure}", "[t]", r"\subfloat", "[One]", "{"),
    *(r"\includegraphics", "[", "width=2cm,", "angle=90", "]", "{a}", "}", r"\caption", "{Two", "words}"),
    *(r"\label", "{f}", r"\end", "{figure}", "too."),
    *(
        r"\begin{figure}",
        r"\foreach",
        r"\x",
        r"[count=\i]",
        "in",
        "{b,",
        "c}",
        r"{\includegraphics",
        r"{\x}}",
    ),
    *(r"\iffalse", r"\includegraphics{d}", r"\fi", r"\caption", "[Short]", "{Long}", r"\end{figure}"),
]
GAPS = [" ", "\n", "\r\n", " \t ", " % \\caption{ \n", "\n% }\n  ", " %\n%\\end{figure}\n"]


@settings(SEEDED, max_examples=400)
@given(st.lists(st.sampled_from(COMMANDS) | st.sampled_from(PIECES), max_size=30))
def test_any_source_gives_an_outline_with_the_figure_before_it(tmp_path, pieces):
    assert numbered_files(scan(tmp_path, figure("a") + "".join(pieces)))[0] == ("1", "a.pdf")


@SEEDED
@given(st.lists(st.sampled_from(GAPS), min_size=len(WORDS), max_size=len(WORDS)))
def test_comments_and_white_space_change_nothing(tmp_path, gaps):
    plain = scan(tmp_path, " ".join(WORDS))
    assert plain.figures[0].context == ("Growth is in Figure 1 too.",)
    assert plain.figures[1].files == ("b.pdf", "c.pdf")
    assert scan(tmp_path, "".join(word + gap for word, gap in zip(WORDS, gaps, strict=True))) == plain


@needs_corpus
@pytest.mark.slow
def test_real_papers_agree_with_pdftex():
    tally, _ = measure(CORPUS)
    assert tally["right_number"] >= 0.99 * tally["printed"]
    assert tally["spurious"] <= 0.005 * tally["found"]
    assert tally["clean"] >= 0.99 * tally["found"]
