"""Options and truth values as models write them."""

import re
from collections.abc import Sequence

from qa_generation.answers.forms import Choice, Mentions, Number, Range, Truth
from qa_generation.answers.numbers import quantity
from qa_generation.answers.passages import denied
from qa_generation.answers.words import named, plain

_LETTER = re.compile(r"""(?:option |choice )?["'(\[]?([a-z])["')\]]?[.:]?""", re.IGNORECASE)
_LABEL = re.compile(r"(?:option |choice )?[(\[]?([a-z])(?:[)\].:]| -) ", re.IGNORECASE)
_ANOTHER_LABEL = re.compile(r"\b(?:or|and) \(?[A-Za-z](?:[).]|$)")
# A capital A that starts a sentence and is followed by a word is the article, unless the word is one of these.
_LETTER_IN_PROSE = re.compile(
    r"(?i:option |choice )\(?([A-Za-z])\b|\(([A-Z])\)"
    r"|(?<![\w(/'-])(?!I )(?!(?<![\w,] )A (?!or\b|and\b|is\b|because\b)\w)([A-Z])(?![\w/'+-])"
)
# A letter after one of these words is a name in the figure.
_NAMING = re.compile(r"\b(?:panel|plot|subplot|figure|chart|model|method|group|node|block|class) $", re.I)
_TRUTHS = {"true": True, "yes": True, "correct": True, "false": False, "no": False, "incorrect": False}
_TRUTH_IN_PROSE = re.compile(
    r"\btrue (?:or|/) false\b|\b(?P<word>true|false)\b(?![ -](?:positive|negative|value|label|alarm))"
    r"|\b(?:statement|claim) is (?:not )?(?P<verdict>correct|incorrect)\b"
)


def _lettered(letter: str, options: Sequence[str]) -> Choice | None:
    index = ord(letter.upper()[0]) - ord("A")
    return Choice(index) if 0 <= index < len(options) else None


def _spelled(passage: str, options: Sequence[str]) -> list[Choice]:
    """The options that the passage is, letter for letter if any is, else word for word or as a number."""
    for form in (lambda text: text.removesuffix("."), plain, _value):
        said = form(passage)
        if same := [
            Choice(i) for i, option in enumerate(options) if said not in ("", None) and form(option) == said
        ]:
            return same
    return []


def _value(text: str) -> float | Range | None:
    amount = quantity(text)
    return amount.value if isinstance(amount, Number) else amount


def bare_choice(passage: str, options: Sequence[str]) -> Mentions:
    """What a passage chooses if it is only a letter, an option's text, or a letter and then some text."""
    spelled = _spelled(passage, options)
    if (letter := _LETTER.fullmatch(passage)) and (choice := _lettered(letter[1], options)):
        # Where options are themselves letters, `B` may mean either.
        return {choice, *(one for one in spelled if options[one.index] == passage.removesuffix("."))}
    if spelled:
        return set(spelled)
    if (label := _LABEL.match(passage)) and (choice := _lettered(label[1], options)):
        rest = passage[label.end() :]
        if choice in (spelled := _spelled(rest, options)):
            return {choice}
        if spelled or _ANOTHER_LABEL.search(rest):
            return {choice, None}
        own_text_first = f"{plain(rest)} ".startswith(f"{plain(options[choice.index])} ")
        return {choice} if own_text_first else {choice, *choices_in(rest, options)}
    return set()


def choices_in(passage: str, options: Sequence[str]) -> Mentions:
    found: Mentions = {None if index is None else Choice(index) for index in named(passage, options)}
    own_words = {word for option in options for word in re.findall(r"\b[A-Z]\b", option)}
    for match in _LETTER_IN_PROSE.finditer(passage):
        choice = _lettered(match[1] or match[2] or match[3], options)
        a_name = match[3] in own_words or _NAMING.search(passage, max(match.start() - 9, 0), match.start())
        if choice and not a_name:
            found.add(None if denied(passage, match.start()) else choice)
    return found


def bare_truth(passage: str) -> Mentions:
    value = _TRUTHS.get(plain(passage))
    return set() if value is None else {Truth(value)}


def truths_in(passage: str) -> Mentions:
    words = plain(passage)
    return {
        Truth(_TRUTHS[match[match.lastgroup]] != denied(words, match.start(match.lastgroup)))
        for match in _TRUTH_IN_PROSE.finditer(words)
        if match.lastgroup
    }
