"""The names in an author block, which also holds affiliations, addresses and footnote marks."""

import re

from extractors.tex.limits import MAX_PARAGRAPH_CHARACTERS
from extractors.tex.nodes import GAP, Box, flat_text
from extractors.tex.source import PAR
from extractors.tex.text import plain_text

_LINE = "\x06"
_MARKS = re.compile(r"\$[^$]*\$|\\\(.{0,200}?\\\)\x04", re.DOTALL)
_BETWEEN_NAMES = re.compile(r",|;|\band\b|&|·")
_INSTITUTION = re.compile(
    r"@|\d|\b(?:Univ|Institut|Depart|Dept|School|College|Labs?\b|Laborator|Research|Cent(?:er|re)\b|Inc\b|Facult"
    r"|Academy|Google|Microsoft|Technolog|Science|Engineering|Corporation|Software|Anonymous|Paper\b|Team\b)"
)
_MAX_NAME_WORDS = 6


def author_names(block: Box) -> tuple[str, ...]:
    tex = _MARKS.sub(",", flat_text(block.nodes, _LINE)[:MAX_PARAGRAPH_CHARACTERS]).replace(GAP, ",")
    names: list[str] = []
    for author in tex.split(PAR):
        lines = [text for line in author.split(_LINE) if (text := plain_text(line).strip(", "))]
        for index, line in enumerate(lines):
            pieces = [name for piece in _BETWEEN_NAMES.split(line) if (name := piece.strip(" *†‡§∗:"))]
            found = [piece for piece in pieces if _is_name(piece)]
            # Below the first line, a lone pair of capitalised words is more often a company or a town.
            is_list = len(names) > 1 and found == pieces and len(lines[0].split()) > _MAX_NAME_WORDS / 2
            if index and not is_list:
                break
            names += found
    return tuple(dict.fromkeys(names))


def _is_name(text: str) -> bool:
    words = text.split()
    is_capitalised = not words[0][0].islower() and not words[-1][0].islower()
    return 1 < len(words) <= _MAX_NAME_WORDS and is_capitalised and not _INSTITUTION.search(text)
