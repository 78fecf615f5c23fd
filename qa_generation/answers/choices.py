"""Options as models write them."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from qa_generation.answers.forms import Choice, Key, Mentions, Number, Range
from qa_generation.answers.markup import tidy
from qa_generation.answers.numbers import quantities, quantity
from qa_generation.answers.passages import stance
from qa_generation.answers.words import places, plain

_LETTER = re.compile(
    r"""(?:option |choice |answer )?["'(\[{<]{0,2}([a-z])["')\]}>]{0,2}[.:!]?""", re.I | re.A
)
_LABEL = re.compile(r"(?:option |choice )?[(\[]?([a-z])(?:(?:[)\]]\.?|[.:]| -) |\)(?=\w))", re.I | re.A)
_ANOTHER_LABEL = re.compile(r"\b(?:or|and) \(?[A-Za-z](?:[).]|$)|[,;] \(?[A-Z][).]")
_VERDICT = re.compile(r"(.{1,200}?) is (?:the )?(?:correct|right|best)(?: answer| option| choice| one)?[.!]?")
# A capital A that starts a sentence and is followed by a word is the article, unless the word is one of these.
_LETTER_IN_PROSE = re.compile(
    r"(?i:option |choice )\(?([A-Za-z])\b|(?<!\w)\(([A-Za-z])\)"
    r"|(?<![\w(/'°&-])(?!I[ '])(?!(?<![\w,] )A (?!or\b|and\b|is\b|because\b)[\w\"])([A-Z])(?![\w/'+=&-]| =|\.\w\.)"
)
# A letter after one of these words is a name in the figure, and one after a digit is a unit.
_NAMING = re.compile(
    r"(?:\b(?:panel|plot|subplot|figure|subfigure|fig\.|chart|graph|model|method|group|node|block|class|point"
    r"|curve|line|bar|series|box|type|label|labell?ed|letter|vitamin)|\d) \"?$",
    re.IGNORECASE,
)
_NAMING_REACH = 12
# Options that are also common words count in prose only at its end: `There is no legend` chooses nothing.
_COMMON = frozenset(("no", "yes", "none", "a", "i", "all", "both", "it", "in", "on", "is", "the"))
_CLAUSE_END = re.compile(r"""["')]?(?:[.,;!\n]|$)""")
# `ResNet-152` is not the option `ResNet`.
_NAME_GOES_ON = re.compile(r"-?\d|-[A-Z]|\+")


def _lettered(letter: str, options: Sequence[str]) -> Choice | None:
    index = ord(letter.upper()[0]) - ord("A")
    return Choice(index) if 0 <= index < len(options) else None


def _value(text: str) -> float | Range | None:
    amount = quantity(text)
    return amount.value if isinstance(amount, Number) else amount


_FORMS: tuple[Callable[[str], object], ...] = (lambda text: tidy(text).removesuffix("."), plain, _value)


@lru_cache(maxsize=64)
def _spellings(options: tuple[str, ...], form: Callable[[str], object]) -> list[object]:
    """Each passage of a response is held against the same options."""
    return [form(option) for option in options]


def _spelled(passage: str, options: tuple[str, ...]) -> list[Choice]:
    """The options that the passage is, letter for letter if any is, else word for word or as a number."""
    for form in _FORMS:
        said = form(passage)
        if said not in ("", None) and (
            same := [Choice(i) for i, option in enumerate(_spellings(options, form)) if option == said]
        ):
            return same
    return []


def bare_choice(passage: str, key: Key) -> Mentions:
    """What a passage chooses if it is only a letter, an option's text, or a letter and then some text."""
    options = key.options
    spelled = _spelled(passage, options)
    if (letter := _LETTER.fullmatch(passage)) and (choice := _lettered(letter[1], options)):
        # Where options are themselves letters, `B` may mean either.
        twins = [one for one in spelled if options[one.index] == passage.removesuffix(".")]
        return {choice} if key.lettered else {choice, *twins}
    if spelled:
        return set(spelled)
    if (verdict := _VERDICT.fullmatch(passage)) and (found := bare_choice(verdict[1], key)):
        return found
    if (label := _LABEL.match(passage)) and (choice := _lettered(label[1], options)):
        rest = passage[label.end() :]
        if choice in (spelled := _spelled(rest, options)):
            return {choice}
        if spelled or _ANOTHER_LABEL.search(rest) or stance(passage, 0, label.end(1)) != "affirmed":
            return {choice, None}
        first = next(places(rest, options), None)
        if first and first[0] == choice.index and not plain(rest[: first[1]]):
            return {choice} if stance(rest, *first[1:]) == "affirmed" else {choice, None}
        return {choice, *choices_in(rest, key)}
    return set()


def choices_in(passage: str, key: Key) -> Mentions:
    options = key.options
    values = [_value(option) for option in options]
    common = [plain(option) in _COMMON for option in options]
    spans = [
        (Choice(index), start, end)
        for index, start, end in places(passage, options)
        if (not common[index] or _CLAUSE_END.match(passage, end))
        and not (passage[end - 1].isalpha() and _NAME_GOES_ON.match(passage, end))
    ]
    found: Mentions = set()
    covered = {at for _, start, end in spans for at in range(start, end)}
    if spans and all(isinstance(value, float | int) for value in values) and len(set(values)) == len(values):
        # Among numbers, one that only says where to look is not a choice, and one that is not offered is a doubt.
        spans = []
        for said in quantities(passage, key):
            value = said.value if isinstance(said, Number) else None
            found.add(Choice(values.index(value)) if value in values else None)
    for match in _LETTER_IN_PROSE.finditer(passage):
        choice = _lettered(match[1] or match[2] or match[3], options)
        a_name = not match[1] and (
            match.start() in covered
            or _NAMING.search(passage, max(match.start() - _NAMING_REACH, 0), match.start())
        )
        if choice and not a_name:
            spans.append((choice, *match.span()))
    stances = {(choice, stance(passage, start, end)) for choice, start, end in spans}
    for choice, held in stances:
        if held == "affirmed":
            found.add(choice)
        elif held == "denied" or (choice, "affirmed") in stances:
            found.add(None)
    return found
