import pytest

from tests.extractors.tex.papers import document, figure, scan


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        (r"G\"{o}del, Erd\H os and na\"\i ve", "Gödel, Erdős and naïve"),
        (r"``A'' -- 5\% \& \$3 for a\_b", "“A” – 5% & $3 for a_b"),
        (r"$\alpha=10^{-3}$, $x_{i+1}\in\mathbb{R}^2$", "α = 10⁻³, x_(i+1) ∈ ℝ²"),
        (r"$\frac{a+b}{2\pi}$ and $\sqrt{n}\log n$", "(a+b)/(2π) and √n log n"),
        (r"$a$$b$ at $90^\circ$", "ab at 90°"),
        (r"\let\e\epsilon\def\epsilon{x}$\e$", "ϵ"),
        (r"As in~\citep[p.~2]{x,y}\footnote{Aside.}.", "As in [citation]."),
        (r"\url{https://example.org/a_b%20c~d} and \verb|\x{%}|", r"https://example.org/a_b%20c~d and \x{%}"),
        (r"\SI{3}{\milli\second} \unknown{kept}", "3 ms kept"),
        (r"See \cref{a} and \ref{nowhere}", "See Figure 1 and ??"),
        (r"$\bigstar$ \textless\ $a\not\in b$ \symbol{37} \MakeUppercase{a}", "★ < a ∉ b % A"),
        (r"\ion{Fe}{2} at \ang{30}, $\norm{x}^{(i,j)}$", "Fe II at 30°, ‖x‖^(i,j)"),
        (r"\citeauthor{a}~\cite{a}, \cite{b}.", "[citation]."),
        (r"\DeclareAcronym{s}{short=SD,long=spread}\acf{s}", "spread (SD)"),
        (r"Step \tikz{\node[draw,circle] (c) {1};}", "Step 1"),
    ],
)
def test_caption_reads_as_printed(tmp_path, source, printed):
    assert scan(tmp_path, figure("a", source)).figures[0].caption == printed


@pytest.mark.parametrize(
    ("paragraph", "cited"),
    [
        (r"See Figs.~1 and 3.", ["1", "3"]),
        (r"See Figures 2--4.", ["2", "3", "4"]),
        (r"See Figures~\ref{a}--\ref{c}.", ["1", "2", "3"]),
        (r"See Fig.\,2b, 3 times.", ["2"]),
        (r"See Figure 2 of \cite{x}, Supplementary Figure 1, Figure 12 and config 3.", []),
    ],
)
def test_paragraph_is_context_for_the_figures_it_cites(tmp_path, paragraph, cited):
    figures = scan(tmp_path, paragraph + "".join(map(figure, "abcd"))).figures
    assert [found.number for found in figures if found.context] == cited


def test_references_to_equations_and_panels_print_their_numbers(tmp_path):
    body = r"""\begin{align}a\\b\nonumber\\c\label{c}\end{align}

        \section{Heading}By \eqref{c}, \cref{p} holds.
        \begin{figure}\subfloat[One\label{p}]{\includegraphics{a}}\caption{All.}\label{f}\end{figure}"""
    (found,) = scan(tmp_path, body).figures
    assert found.context == ("By (2), Figure 1a holds.",)
    assert found.labels == ("f", "p")


def test_title_and_authors_lose_their_marks_and_affiliations(tmp_path):
    preamble = r"""\title{On \method\\ Engines\thanks{Funded.}}\newcommand\method{Analytical}
        \author{Ada Byron$^{1}$\quad Mary Somerville\thanks{Equal.}\\ Royal Society
        \and Augustus De Morgan\\University College}"""
    outline = scan(tmp_path, r"\maketitle", preamble)
    assert outline.title == "On Analytical Engines"
    assert outline.authors == ("Ada Byron", "Mary Somerville", "Augustus De Morgan")


@pytest.mark.parametrize(
    ("labelled", "number"),
    [
        (r"\begin{subequations}\begin{align}a\\b\label{x}\end{align}\end{subequations}", "1b"),
        (r"\begin{subequations}\end{subequations}\begin{equation}\label{x}\end{equation}", "2"),
        (r"\begin{equation}a\tag{P}\label{x}\end{equation}", "P"),
        (r"\begin{align*}a\stepcounter{equation}\tag{\theequation}\label{x}\end{align*}", "1"),
        (r"\footnote{One.}\footnote{Two.\label{x}}", "2"),
        (r"\begin{tikzpicture}\addplot{x};\label{x}\end{tikzpicture}", "[symbol]"),
    ],
)  # fmt: skip
def test_reference_prints_what_its_label_stands_for(tmp_path, labelled, number):
    assert scan(tmp_path, figure("a", r"\ref{x}") + labelled).figures[0].caption == number


@pytest.mark.parametrize(("package", "printed"), [("subfig", "(a)"), ("subcaption", "a")])
def test_subref_is_bracketed_as_its_package_does(tmp_path, package, printed):
    body = r"\begin{figure}\subfloat[One\label{p}]{\includegraphics{a}}\caption{\subref{p}}\end{figure}"
    assert scan(tmp_path, body, rf"\usepackage{{{package}}}").figures[0].caption == printed


def test_paper_and_supplement_cite_each_others_figures(tmp_path):
    supplement = document(figure("b"), r"\renewcommand\thefigure{S\arabic{figure}}")
    body = figure("a") + "See Figure~\\ref{SI-b}.\n\nOr Fig.~S1."
    outline = scan(tmp_path, body, r"\externaldocument[SI-]{supplement}", {"supplement.tex": supplement})
    assert [found.context for found in outline.figures] == [(), ("See Figure S1.", "Or Fig. S1.")]


def test_title_of_an_appended_supplement_is_not_the_papers(tmp_path):
    assert scan(tmp_path, r"\title{Engines}\maketitle\title{Supplement}\maketitle").title == "Engines"
