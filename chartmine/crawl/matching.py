"""Whether a DBLP record and an arXiv paper are one paper."""

import html
import re
import unicodedata
from collections.abc import Sequence

from pylatexenc.latex2text import LatexNodes2Text

# Share of the shorter author list that must be on the other. Authors join and leave between a preprint and
# its proceedings, but strangers who chose the same title share next to none.
_MIN_SHARED_AUTHORS = 0.5
_ACCENT = re.compile(r"\\(?:[\"'`^~=.]|[cHkruv](?=[{ ])\s?)")
_SYMBOL = re.compile(r"\\[a-zA-Z]+")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "ı": "i", "đ": "d", "æ": "ae", "ϵ": "ε"})
_TEX = LatexNodes2Text()


def _symbol(macro: re.Match[str]) -> str:
    """One macro at a time: pylatexenc's table of symbols is wanted, and its parser is slow."""
    spec = _TEX.latex_context.get_macro_spec(macro[0][1:])
    text = spec and spec.simplify_repl
    return text if isinstance(text, str) and "%" not in text else ""


def words(text: str) -> list[str]:
    """Lower-case words without accents. arXiv writes TeX where DBLP writes Unicode or HTML entities."""
    if "\\" in text:
        text = _SYMBOL.sub(_symbol, _ACCENT.sub("", text))
    text = re.sub(r"[{}$^_]", "", html.unescape(text)).casefold()
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).casefold().translate(_LETTERS)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"\w+", text)


def title_key(title: str) -> str:
    return "".join(word for word in words(title) if word != "and")


def _name(author: str) -> list[str]:
    # DBLP tells namesakes apart by a number: Wei Wang 0012.
    return [word for word in words(author) if not word.isdigit() and word not in {"jr", "ii", "iii"}]


def _same_person(one: list[str], other: list[str]) -> bool:
    if not one or not other:
        return False
    if sorted(one) == sorted(other) or "".join(one) == "".join(other):
        return True
    return one[-1] == other[-1] and (one[0].startswith(other[0]) or other[0].startswith(one[0]))


def same_authors(these: Sequence[str], those: Sequence[str]) -> bool:
    fewer, more = sorted(([_name(author) for author in authors] for authors in (these, those)), key=len)
    shared = sum(any(_same_person(one, other) for other in more) for one in fewer)
    return shared > 0 and shared >= _MIN_SHARED_AUTHORS * len(fewer)
