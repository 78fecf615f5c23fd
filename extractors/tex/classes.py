"""What is taken from a document class. A publisher's is mostly typesetting, which is not run."""

import re

from extractors.tex.limits import Budget
from extractors.tex.reader import Reader

_MAX_CHARACTERS = 12_000
"""Separates an author's class, which is run whole, from a publisher's."""
_REFERENCE_MACRO = re.compile(
    r"\\newcommand\*?(\{?\\[A-Za-z]+\}?\[1\]\{[^{}@]{0,40}\\(?:auto|c|C)?ref\{[^{}@]{0,40}\}[^{}@]{0,9}\})"
)
_DEFINER = r"\\(?:g?def|(?:re)?newcommand\*?)\s*\{?"
_COUNTER = "(?:figure|table|equation)"
_NUMBERING = re.compile(
    rf"\\(?:setcounter|numberwithin|counterwithin|@addtoreset)\s*\{{{_COUNTER}\}}\s*\{{\w+\}}"
    rf"|{_DEFINER}\\the{_COUNTER}\}}?\s*\{{(?:[^{{}}]|\{{[^{{}}]*\}}){{1,200}}\}}"
)
_HAS_CHAPTERS = re.compile(
    r"\\newcounter\s*\{figure\}\s*\[chapter\]|\\LoadClass\w*\s*(?:\[[^\]]{0,200}\])?\s*\{(?:book|report|memoir)\}"
)
_CONDITIONAL = re.compile(r"\\(if[A-Za-z@]*|fi\b)")
_TEASER = re.compile(r"\\begin\{figure\*?\}[^#@]{1,5000}?\\end\{figure\*?\}")


def worth_running(source: str, *, knows_appendix: bool) -> str:
    """Of a publisher's class: shorthands for `\\ref`, how figures are numbered, and a teaser pasted in."""
    if len(source) <= _MAX_CHARACTERS:
        return source
    parts = [rf"\providecommand{each}" for each in _REFERENCE_MACRO.findall(source)]
    if _HAS_CHAPTERS.search(source):
        parts.append(r"\cm@style@report ")
    if not knows_appendix:
        numbering = "".join(_NUMBERING.findall(_unconditional(_body("appendix", source))))
        parts.append(rf"\def\cm@classappendix{{{numbering}}}")
    parts += [rf"\gappto\cm@teasers{{{each}}}" for each in _TEASER.findall(_body("@maketitle", source))]
    return "".join(parts)


def _body(name: str, source: str) -> str:
    match = re.search(rf"{_DEFINER}\\{name}\b\}}?\s*(?=\{{)", source)
    return Reader(source[match.end() :], Budget()).argument() if match else ""


def _unconditional(body: str) -> str:
    """Without the branches, whose switches are set by code that is not run."""
    kept, depth = [], 0
    pieces = _CONDITIONAL.split(body)
    for word, text in zip(["fi", *pieces[1::2]], pieces[::2], strict=True):
        depth = max(depth - 1, 0) if word == "fi" else depth + 1
        if not depth:
            kept.append(text)
    return "".join(kept)
