"""What references print, and which figures they cite."""

import re
from collections.abc import Iterator

from extractors.tex.limits import MAX_PARAGRAPH_CHARACTERS
from extractors.tex.nodes import REFERENCE_END, REFERENCE_START, Target
from extractors.tex.text import plain_text

_REFERENCE = re.compile(f"{REFERENCE_START}(\\w+):([^{REFERENCE_START}{REFERENCE_END}]*){REFERENCE_END}")
_NUMBER = r"(?:[A-Z]\.?)?\d{1,4}(?:\.\d+)?"
_PANEL = r"(?:[a-zA-Z]\b|~? ?\([a-z]\))?"
_GAP = r"(?:[\s~{}]|\\[ ,]\x04){0,8}"
_TYPED = re.compile(
    rf"(?P<qualifier>(?:[Ss]uppl?(?:\.|ementa(?:ry|l))|[Tt]heir|Extended Data){_GAP})?"
    rf"(?<![A-Za-z])(?:[Ff]ig|FIG)(?:ure|URE)?(?P<plural>s)?\.?{_GAP}"
    rf"(?P<numbers>{_NUMBER}{_PANEL}"
    rf"(?(plural)(?:{_GAP}(?:,? ?and|,|\\&\x04|to|-+|–){_GAP}{_NUMBER}{_PANEL})*))"
    rf"(?P<foreign>,?{_GAP}(?:of|in|from){_GAP}(?:Ref\.?{_GAP})?\[citation\])?"
)
_MAYBE_TYPED = re.compile(rf"(?:ig|IG)(?:ure|URE)?s?\.?{_GAP}{_NUMBER}")
_DASHED_REFERENCES = re.compile(
    rf"\x02plain:([^\x02\x03]*)\x03{_GAP}(?:-+|–|to|through){_GAP}\x02plain:([^\x02\x03]*)\x03"
)
_TYPED_ITEM = re.compile(rf"(-|–|to)?{_GAP}({_NUMBER})")
_NAMES = {
    "subfigure": "Figure", "subtable": "Table", "subsection": "Section", "subsubsection": "Section",
    "lstlisting": "Listing", "enumi": "Item", "thm": "Theorem", "lem": "Lemma", "prop": "Proposition",
}  # fmt: skip
_UNKNOWN = "??"
_DRAWN = {"plot": "[symbol]", "legend": ""}
"""A reference to one of these prints a small drawing."""


class References:
    def __init__(self, labels: dict[str, Target], figures: list[Target], own: range) -> None:
        """`figures` are the whole paper's, and `own` the positions of this document's."""
        self._labels = labels
        self._positions = {id(target): index for index, target in enumerate(figures)}
        self._by_number: dict[str, list[int]] = {}
        for index in sorted(range(len(figures)), key=lambda index: index not in own):
            number = plain_text(figures[index].number)
            # Another document's "Figure S1" can be meant, but its plain numbers may start again at 1.
            if index in own or not number.isdigit():
                self._by_number.setdefault(number, []).append(index)

    def text(self, tex: str) -> str:
        """`tex` as plain text, with its references filled in."""
        return plain_text(_REFERENCE.sub(self._printed, tex[:MAX_PARAGRAPH_CHARACTERS]).replace("\x02", ""))

    def cited(self, tex: str) -> set[int]:
        """The positions of the figures that a paragraph cites."""
        found: set[int] = set()
        ranges = [("range", ",".join(ends)) for ends in _DASHED_REFERENCES.findall(tex)]
        for style, keys in _REFERENCE.findall(tex) + ranges:
            figures = (target.parent or target for target in self._targets(style, keys) if target)
            positions = [self._positions[id(each)] for each in figures if id(each) in self._positions]
            found.update(
                range(positions[0], positions[-1] + 1) if style == "range" and positions else positions
            )
        if _MAYBE_TYPED.search(tex):
            found.update(self._typed(tex))
        return found

    def _typed(self, tex: str) -> Iterator[int]:
        for match in _TYPED.finditer(tex):
            if match["foreign"] or (match["qualifier"] and match["numbers"][0].isdigit()):
                continue
            previous = None
            for dash, number in _TYPED_ITEM.findall(match["numbers"]):
                if positions := self._by_number.get(number):
                    yield from range(
                        previous if dash and previous is not None else positions[0], positions[0] + 1
                    )
                    previous = positions[0]

    def _targets(self, style: str, keys: str) -> list[Target | None]:
        listed = keys.split(",") if style in ("named", "range") else [keys]
        return [self._labels.get(key.strip()) for key in listed]

    def _printed(self, match: re.Match[str]) -> str:
        style = match[1]
        targets = self._targets(style, match[2])
        first = targets[0]
        if style == "silent":
            return ""
        if style == "page" or (first is None and len(targets) == 1):
            return _UNKNOWN
        if first and first.kind in _DRAWN:
            return _DRAWN[first.kind]
        if first and style in ("sub", "letter"):
            return f"({panel_letter(first)})" if style == "sub" else panel_letter(first)
        numbers = [_number(target) for target in targets]
        if style == "plain":
            return numbers[0]
        names = [_NAMES.get(each.kind, each.kind.capitalize()) if each else "" for each in targets]
        if len(set(names)) == 1:
            numbers[0] = f"{names[0]}{'s' * (len(numbers) > 1)} {numbers[0]}"
        else:
            numbers = [f"{name} {number}" for name, number in zip(names, numbers, strict=True)]
        return (" to " if style == "range" else " and ").join(
            filter(None, [", ".join(numbers[:-1]), numbers[-1]])
        )


def panel_letter(target: Target) -> str:
    return plain_text(target.number).strip("()")


def _number(target: Target | None) -> str:
    if target is None or not target.number:
        return _UNKNOWN
    return target.parent.number + panel_letter(target) if target.parent else target.number
