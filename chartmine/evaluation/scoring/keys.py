"""The key in a row that another harness wrote."""

import ast
import math
import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from chartmine.errors import BadFile
from chartmine.tables import from_json, keyword, text_of
from qa_generation.answers import Choice, Key, plain
from qa_generation.answers.choices import bare_choice
from qa_generation.answers.passages import only_undetermined
from qa_generation.answers.truths import truth_of
from storage.records.questions import Format

_FORMATS: dict[str, Format] = {
    **dict.fromkeys(("choice", "multiple_choice", "mc", "mcq"), "choice"),
    **dict.fromkeys(("true_false", "true/false", "truefalse", "tf", "yes_no", "yes/no"), "true_false"),
    **dict.fromkeys(("open", "open_ended"), "open"),
}
_BLANK = ("", "null", "none", "nan", "na", "n/a")
_LETTER = re.compile(r"\(?([A-Za-z])[).]?")
_LABEL = re.compile(r"\(?([A-Z])[).:] +(?=\S)")
# pandas writes every number of a column so, once one of them has a fraction.
_WHOLE = re.compile(r"(-?\d+)\.0")
_LONGEST_LITERAL = 100_000  # characters
_LONGEST_NAME = 3  # words
_DESCRIBES = re.compile(
    r"\b(?:(?:in|de)creas|improv|declin|fluctuat|converg|diverg|grow|ris(?:e|ing)|fall|drop(?:s|ping|\b)|upward"
    r"|downward|stable|steady|constant|flat\b|higher|lower|better|worse|positive|negative|it\b|they\b|to\b|because)"
)


def _shown(text: str) -> str:
    return repr(text if len(text) <= 40 else f"{text[:40]}…")


def _listed(text: str) -> object:
    try:
        return from_json(text)
    except (ValueError, RecursionError):
        pass
    try:
        # pandas writes a list to CSV as Python spells it. An array has no commas, and Python would join its texts.
        sound = len(text) <= _LONGEST_LITERAL and not re.search(r"""['"]\s+['"]""", text)
        return ast.literal_eval(text) if sound else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def options_of(cell: object) -> tuple[str, ...]:
    """Without the letters that some harnesses put before each."""
    if cell is None or (isinstance(cell, str) and cell.strip().lower() in _BLANK):
        return ()
    listed = _listed(cell.strip()) if isinstance(cell, str) else cell
    if isinstance(listed, dict):
        by_letter = {str(letter).upper(): option for letter, option in listed.items() if option is not None}
        letters = ascii_uppercase[: len(by_letter)]
        listed = [by_letter[letter] for letter in letters] if {*letters} == {*by_letter} else None
    if not isinstance(listed, list | tuple):
        raise BadFile('`options` is not a JSON list such as ["SGD", "Adam"]')
    if len(listed) > len(ascii_uppercase):
        raise BadFile(f"it has {len(listed):,} options, and there are 26 letters")
    options = [text_of(option, "options").strip() for option in listed]
    labels = [_LABEL.match(option) for option in options]
    if all(label and label[1] == letter for label, letter in zip(labels, ascii_uppercase, strict=False)):
        return tuple(option[label.end() :] for option, label in zip(options, labels, strict=True) if label)
    return tuple(options)


def _option(answer: str, options: Sequence[str]) -> str:
    """An option's own text comes before a letter, so `A` among the options `B` and `A` is the second."""
    if answer in options:
        return answer
    letter = _LETTER.fullmatch(answer)
    if letter and (index := ascii_uppercase.index(letter[1].upper())) < len(options):
        return options[index]
    found = bare_choice(answer, Key("choice", "", tuple(options)))
    named = {options[one.index] if isinstance(one, Choice) else None for one in found}
    if len(named) == 1 and (option := named.pop()) is not None:
        return option
    if only_undetermined(answer):
        return answer
    hint = ". An index may count from 0 or 1, so give the text or the letter" if answer.isdigit() else ""
    raise BadFile(f"the answer {_shown(answer)} is neither one option's text nor its letter{hint}")


def _truth(answer: str, options: Sequence[str]) -> str:
    if only_undetermined(answer):
        return answer
    value = truth_of(_option(answer, options) if options and truth_of(answer) is None else answer)
    if value is None:
        raise BadFile(f"the answer {_shown(answer)} is neither True nor False")
    return str(value)


def _tolerance(cell: object) -> float | None:
    text = text_of(cell, "tolerance").strip()
    if text.lower() in _BLANK:
        return None
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise BadFile(f"the tolerance {_shown(text)} is not a distance of 0 or more, in the answer's unit")
    return value


def _computed(answer: str, origin: str) -> bool:
    """With no `origin`, a short key is a name, unless it describes something that other words could too."""
    if origin:
        return keyword(origin) == "computed"
    return len(answer.split()) <= _LONGEST_NAME and not _DESCRIBES.search(plain(answer))


def key_of(cells: Mapping[str, object]) -> Key:
    """Raises `BadFile` for a key that no response could match."""
    written, answer, question, origin = (
        text_of(cells.get(name), name).strip() for name in ("format", "answer", "question", "origin")
    )
    if (form := _FORMATS.get(keyword(written))) is None:
        raise BadFile(f"the format {_shown(written)} is not choice, true_false or open")
    if not answer:
        raise BadFile("it has no answer")
    if form == "open":
        answer = whole[1] if (whole := _WHOLE.fullmatch(answer)) else answer
        tolerance = _tolerance(cells.get("tolerance"))
        return Key(form, answer, (), tolerance, question, _computed(answer, origin))
    options = options_of(cells.get("options"))
    if form == "true_false":
        return Key(form, _truth(answer, options), options, question=question)
    if len(options) < 2:
        raise BadFile("a choice needs two or more `options`")
    return Key(form, _option(answer, options), options, question=question)
