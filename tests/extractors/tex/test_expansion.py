import pytest

from tests.extractors.tex.papers import figure, numbered_files, scan

PRINTS_YES = [
    r"\def\x{no}{\def\x{yes}\x}",
    r"\def\x{yes}{\def\x{no}}\x",
    r"\def\x{no}{\def\x{no}{\gdef\x{yes}}}\x",
    r"\def\x{yes}\begin{quote}\renewcommand\x{no}\end{quote}\x",
    r"\def\x{yes}\let\y\x\def\x{no}\y",
    r"\def\x{yes}\edef\y{\x}\def\x{no}\y",
    r"\def\x(#1,#2){#2}\x(no,yes)",
    r"\def\outer@#1{\def\inner##1{#1##1}}\outer@{y}\inner{es}",
    r"\expandafter\def\csname a:1\endcsname{yes}\csname a:1\endcsname",
    r"\newcommand\x{yes}\providecommand\x{no}\x",
    r"\NewDocumentCommand\x{s O{y} m}{\IfBooleanTF{#1}{#2#3}{no}}\x*{es}",
    r"\NewDocumentEnvironment{x}{m}{y}{#1}\begin{x}{s}e\end{x}",
    r"\newif\iflong\longtrue\iflong yes\else no\fi",
    r"\newif\iflong{\longtrue}\iflong no\else yes\fi",
    r"\iffalse\newif\ifshort\ifsome no\fi\else yes\fi",
    r"\ifdefined\nothing no\else yes\fi",
    r"\unless\ifdefined\nothing yes\fi",
    r"\def\x{a}\def\y{a}\ifx\x\y yes\else no\fi",
    r"\def\x{1}\if\x1yes\else no\fi",
    r"\def\x{12}\ifnum\x>3 yes\else no\fi",
    r"y\ifnum1<10 e\fi s",
    r"\newcount\i\newcount\j\i=1 \j=2 \advance\i 1 \j=3 \ifnum\i=2 yes\fi",
    r"\ifdim 1in>2cm yes\else no\fi",
    r"\ifcase2 no\or no\or yes\else no\fi",
    r"\def\x#1{\if\relax\detokenize{#1}\relax y\else#1\fi}\x{}\x{es}",
    r"\newboolean{on}\setboolean{on}{true}\ifthenelse{\boolean{on}\AND\NOT\(1>2\)}{yes}{no}",
    r"\newtoggle{x}\toggletrue{x}\iftoggle{x}{yes}{no}",
    r"\def\x{\@ifnextchar[{no}{y}}\x es",
    r"\foreach\x/\y in {y/e,s/}{\x\y}",
    r"\excludecomment{draft}\begin{draft}no\end{draft}yes",
    r"\newenvironment{draft}{\comment}{\endcomment}\begin{draft}no\end{draft}yes",
    r"\newenvironment{draft}{}{}\RenewEnviron{draft}{}\begin{draft}no\end{draft}yes",
    r"\newenvironment{draft}{\setbox0=\vbox\bgroup}{\egroup}\begin{draft}no\end{draft}yes",
    r"\setbox0=\hbox{es}y\box0",
    r"\newbool{a}\newtoggle{b}\ifboolexpr{bool{a} or (not togl{b} and test{\ifnumless{1}{2}})}{yes}{no}",
    r"\newbool{a}\ifboolexpr{bool{a} or test{\ifnumgreater{1}{2}}}{no}{yes}",
    r"\def\x{a}\ifnum\pdfstrcmp{\x}{a}=0 \ifcsstring{x}{b}{no}{yes}\else no\fi",
    r"\IfSubStr{abc}{b}{y}{no}\IfBeginWith{abc}{b}{no}{es}",
    r"\usepackage[final]{x}\@ifpackagewith{x}{final}{y}{no}\@ifpackagewith{x}{draft}{no}{es}",
    r"\AtBeginEnvironment{quote}{\def\x{yes}}\begin{quote}\x\end{quote}",
    r"\newcounter{a_b}\setcounter{a_b}{25}\alph{a_b}es",
]


@pytest.mark.parametrize("source", PRINTS_YES)
def test_macros_and_conditionals_print_what_tex_prints(tmp_path, source):
    assert scan(tmp_path, figure("a", source)).figures[0].caption == "yes"


def test_loop_places_a_graphic_for_each_item_of_a_range(tmp_path):
    body = r"\begin{figure}\foreach \n in {a,...,c}{\includegraphics{\n}}\caption{All.}\end{figure}"
    assert numbered_files(scan(tmp_path, body)) == [("1", "a.pdf", "b.pdf", "c.pdf")]


@pytest.mark.parametrize(
    "loop",
    [
        r"\foreach \x [count=\i] in {p,q} {\includegraphics{f\i}}",
        r"\foreach \i [evaluate=\i as \j using int(\i/2)] in {2,4} {\includegraphics{f\j}}",
        r"\foreach \x in {f} \foreach \i in {1,2} {\includegraphics{\x\i}}",
        r"\def\all{f1,f2}\@for\x:=\all\do{\includegraphics{\x}}",
        r"\forcsvlist\includegraphics{f1, f2}",
        r"\pgfplotsinvokeforeach{1,2}{\includegraphics{f#1}}",
        r"\newcounter{i}\forloop{i}{1}{\value{i}<3}{\includegraphics{f\thei}}",
        r"\newcount\i\loop\advance\i1 \includegraphics{f\the\i}\ifnum\i<2 \repeat",
    ],
)
def test_every_kind_of_loop_is_unrolled(tmp_path, loop):
    body = rf"\begin{{figure}}{loop}\caption{{All.}}\end{{figure}}"
    assert numbered_files(scan(tmp_path, body, files={"f1.pdf": "", "f2.pdf": ""})) == [
        ("1", "f1.pdf", "f2.pdf")
    ]


def test_conference_style_cannot_replace_structure_but_its_shorthands_work(tmp_path):
    style = r"""
        \def\caption{\refstepcounter\@captype \@dblarg{\@caption\@captype}}
        \renewenvironment{figure}{\@float{figure}}{\end@float}
        \def\section{\@startsection{section}{1}{\z@}{-2ex}{1ex}{\large\bf}}
        \def\maketitle{\par\begingroup\@makefnmark junk}
        \def\marked#1{\@tempboxa\vrule junk}
        \DeclareRobustCommand\onedot{\futurelet\@let@token\@onedot}
        \def\@onedot{\ifx\@let@token.\else.\null\fi\xspace}
        \def\vs{\emph{vs}\onedot}
        \begingroup \iffalse
    """
    body = r"\maketitle\section{One}\label{s}" + figure("a", r"\marked{Speed} \vs size, part \ref{s}.")
    outline = scan(tmp_path, body, r"\usepackage{conf}", {"conf.sty": style})
    assert [found.caption for found in outline.figures] == ["Speed vs. size, part 1."]


def test_author_may_wrap_a_structural_command(tmp_path):
    preamble = r"\let\old\caption\renewcommand\caption[1]{\old{Note: #1}}"
    assert scan(tmp_path, figure("a"), preamble).figures[0].caption == "Note: A chart."


def test_a_style_that_runs_away_leaves_the_figures(tmp_path, monkeypatch):
    monkeypatch.setattr("extractors.tex.limits.MAX_CHARACTERS", 2_000_000)
    style = r"\def\again{\def\x{" + "x" * 5000 + r"}\again}\again"
    outline = scan(tmp_path, figure("a"), r"\usepackage{mine}", {"mine.sty": style})
    assert numbered_files(outline) == [("1", "a.pdf")]
    assert ["mine.sty takes too much work" in problem.message for problem in outline.problems] == [True]


def test_package_option_chooses_a_branch(tmp_path):
    style = r"\newif\iflong\DeclareOption{long}{\longtrue}\ProcessOptions\relax"
    body = rf"\iflong{figure('a')}\else{figure('b')}\fi"
    outline = scan(tmp_path, body, r"\usepackage[long]{mine}", {"mine.sty": style})
    assert numbered_files(outline) == [("1", "a.pdf")]


@pytest.mark.parametrize(
    ("head", "numbers"),
    [
        (r"\documentclass{article}", ["1", "2"]),
        (r"\documentclass{article}\counterwithin{figure}{section}", ["1.1", "A.1"]),
        (r"\documentclass{article}\numberwithin{figure}{section}\unknown{\section}", ["1.1", "A.1"]),
        (r"\documentclass{mnras}", ["1", "A1"]),
    ],
)
def test_appendix_figures_are_numbered_as_the_class_does(tmp_path, head, numbers):
    body = rf"\section{{One}}{figure('a')}\appendix\section{{More}}{figure('b')}"
    assert [found.number for found in scan(tmp_path, body, head=head).figures] == numbers


@pytest.mark.parametrize(
    "items", ["\ud7cb,\ud7fb,...,\uf900", f"0,0.{'0' * 320}1,...,5"], ids=["surrogates", "tiny step"]
)
def test_a_wild_range_in_a_loop_gives_text_that_can_be_stored(tmp_path, items):
    outline = scan(tmp_path, figure("a", rf"Of \foreach\x in {{{items}}}{{\x}}") + figure("b"))
    assert outline.figures[-1].files == ("b.pdf",)
    assert all(found.caption.encode() for found in outline.figures)
