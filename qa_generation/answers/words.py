"""Comparing words, whatever their case, punctuation and way of writing numbers."""

import re
from collections.abc import Iterator, Sequence

from qa_generation.answers.markup import tidy
from qa_generation.answers.passages import denied

# Signs that tell names apart are words: `BERT+` is not `BERT`, nor `-5` `5`.
_WORD = re.compile(
    r"(?P<number>(?:(?<![\w)%])-)?(?:\d{1,3}(?:,\d{3}(?!\d))++|\d++)(?:\.\d++)?)"
    r"|[^\W\d_]++(?:'t)?|[+<>=≤≥†↑↓]"
)
_POLES = [
    re.compile(rf"\b(?:{words})\b", re.IGNORECASE)
    for words in (
        "(?:high|larg|great|bigg|tall|long)(?:er|est)|most|maximum|best|better",
        "(?:low|small|short|few)(?:er|est)|least|minimum|worst|worse",
    )
]
_SLIGHT = frozenset(
    "the a an of at in for on to with that which is was has one it its this value".split()  # noqa: SIM905
)


def _spelling(word: re.Match[str]) -> str:
    if not word["number"]:
        return word[0]
    digits = word[0].replace(",", "")
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def plain(text: str) -> str:
    """Its words in lower case, with one space between them."""
    return " ".join(map(_spelling, _WORD.finditer(tidy(text).casefold())))


def places(passage: str, names: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """The index, start and end of each name in a tidy passage. The longest name at a place counts."""
    words = list(_WORD.finditer(passage))
    spelled = [_spelling(word).casefold() for word in words]
    by_first: dict[str, dict[tuple[str, ...], list[int]]] = {}
    for index, parts in sorted(
        enumerate(plain(name).split() for name in names), key=lambda one: -len(one[1])
    ):
        if parts:
            by_first.setdefault(parts[0], {}).setdefault(tuple(parts), []).append(index)
    at = 0
    while at < len(words):
        length = 1
        for name, indexes in by_first.get(spelled[at], {}).items():
            if tuple(spelled[at : at + len(name)]) == name:
                length = len(name)
                yield from ((index, words[at].start(), words[at + length - 1].end()) for index in indexes)
                break
        at += length


def named(passage: str, names: Sequence[str]) -> set[int | None]:
    """The indexes of the names in a passage, with None for a denied one."""
    text = tidy(passage)
    return {None if denied(text, start) else index for index, start, _ in places(text, names)}


def opposed(sentence: str, question: str) -> bool:
    """Whether it speaks of the lowest where the question asks for the highest, or the reverse."""
    said, asked = (
        {pole for pole, words in enumerate(_POLES) if words.search(text)} for text in (sentence, question)
    )
    return len(said) == len(asked) == 1 and said != asked


def restates(words: str, question: str) -> bool:
    """Whether it has words of substance, and all are the question's."""
    said = set(plain(words).split()) - _SLIGHT
    return bool(said) and said <= set(plain(question).split())
