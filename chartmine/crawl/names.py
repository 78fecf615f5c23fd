"""Titles and author lists as arXiv stores them: one string each, with TeX accents."""

import re

from pylatexenc.latex2text import LatexNodes2Text

# Only accents and special letters are converted. In a title, `%`, `&` and formulas mean what they show.
_LETTER = r"(?:[A-Za-z]|\\[ij]\b)"
_COMMAND = (
    rf"\\(?:[\"'`^~=.](?:{_LETTER}|\{{{_LETTER}\}})|[cuvHkr](?: {_LETTER}|\{{{_LETTER}\}})"
    r"|(?:ss|aa|AA|ae|AE|oe|OE|[oOlLi])\b(?:\{\})?|[&%])"
)
_ACCENT = re.compile(rf"\{{{_COMMAND}\}}|{_COMMAND}")
_AFFILIATION = re.compile(r"\([^()]*\)")
# Affiliations nest as in `((1) MIT (CSAIL))`.
_AFFILIATION_DEPTH = 3
_BETWEEN_NAMES = re.compile(r",(?! ?(?:Jr|Sr|II|III|IV)\b)|;|\band\b")
_TEX = LatexNodes2Text()


def plain_text(text: str) -> str:
    return " ".join(_ACCENT.sub(lambda match: _TEX.latex_to_text(match[0]), text).split())


def split_authors(authors: str) -> tuple[str, ...]:
    for _ in range(_AFFILIATION_DEPTH):
        authors = _AFFILIATION.sub("", authors)
    return tuple(filter(None, map(str.strip, _BETWEEN_NAMES.split(plain_text(authors)))))
