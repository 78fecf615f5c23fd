"""Comparing words, whatever their case, punctuation and way of writing numbers."""

import re
from collections.abc import Sequence

from qa_generation.answers.passages import denied, tidy

# Signs that tell names apart are words: `BERT+` is not `BERT`, nor `-5` `5`.
_WORD = re.compile(
    r"(?P<number>(?:(?<![\w)%])-)?(?:\d{1,3}(?:,\d{3}(?!\d))++|\d++)(?:\.\d++)?)"
    r"|[^\W\d_]++(?:'t)?|[+<>=≤≥†↑↓]"
)


def _spelling(word: re.Match[str]) -> str:
    if not word["number"]:
        return word[0]
    digits = word[0].replace(",", "")
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def plain(text: str) -> str:
    """Its words in lower case, with one space between them."""
    return " ".join(map(_spelling, _WORD.finditer(tidy(text).casefold())))


def named(passage: str, names: Sequence[str]) -> set[int | None]:
    """The indexes of the names in a passage, with None for a denied one. The longest name at a place counts."""
    indexes: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        indexes.setdefault(plain(name), []).append(index)
    spellings = sorted(filter(None, indexes), key=len, reverse=True)
    if not spellings:
        return set()
    words = plain(passage)
    found: set[int | None] = set()
    for match in re.finditer(rf"(?<!\S)(?:{'|'.join(map(re.escape, spellings))})(?!\S)", words):
        found.update([None] if denied(words, match.start()) else indexes[match[0]])
    return found
