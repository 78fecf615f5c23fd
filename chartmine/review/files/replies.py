"""From the cells that a reviewer filled in to a decision."""

import difflib
import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any, get_args

from chartmine.review.decisions import REASONS
from chartmine.review.files import mangling
from chartmine.review.files.rows import EDITS, VERDICTS, Entry, Row
from chartmine.review.records import Decision, Draft, Refused
from chartmine.tables import keyword
from chartmine.tables.cells import is_error
from storage.records.figures import Kind

_SPELLINGS = {
    "accept": ("a", "accepted", "ok", "yes", "y"),
    "reject": ("r", "rejected", "no", "n"),
    "edit": ("e", "edited"),
    "": ("skip", "skipped", "?", "_"),
}
_LETTER = re.compile(r"\((?P<a>[A-Za-z])\)|(?P<b>[A-Za-z])(?:[.)](?:\s+(?P<text>.+))?)?", re.DOTALL)
_LIST_MARKS = re.compile(r"""[][|,'"\\]""")
_DECIMAL_COMMA = re.compile(r"(?P<whole>[+-]?\d+),(?P<part>\d+)(?P<rest>\s?%?)")
# Characters. Excel itself holds no more in a cell.
_LONGEST_CELL = 32_767
_AS_TEXT = "format the cell as text and type it again"


def _shown(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def verdict_of(entry: Entry) -> str:
    """Empty for a row that is undecided."""
    if long := [name for name, cell in entry.cells.items() if len(str(cell)) > _LONGEST_CELL]:
        raise Refused(f"`{long[0]}` has over {_LONGEST_CELL:,} characters")
    word = keyword(entry.text("verdict"))
    word = next((verdict for verdict, others in _SPELLINGS.items() if word in others), word)
    if word and word not in VERDICTS:
        near = difflib.get_close_matches(word[:40], VERDICTS, 1)
        hint = f"did you mean {near[0]}?" if near else f"choose from {', '.join(VERDICTS)}"
        raise Refused(f"{_shown(entry.text('verdict'))} is no verdict: {hint}")
    if not entry.text("verdict") and (filled := [name for name in ("reason", *EDITS) if entry.text(name)]):
        raise Refused(f"`{filled[0]}` is filled in, and `verdict` is not")
    return word


def _reason(entry: Entry, verdict: str) -> str | None:
    """Its word or its meaning."""
    said, known = keyword(entry.text("reason")), REASONS.get(verdict, {})
    return next((word for word, meaning in known.items() if said == keyword(meaning)), said) or None


def _check_untouched(entry: Entry, row: Row, verdict: str) -> None:
    """A key that was mended in place and then accepted would ship unmended."""
    given = {"question": row.question}
    if verdict in ("accept", "edit") and row.task.question:
        given |= {"options": " ".join(row.lettered), "answer": row.answer, "tolerance": row.tolerance}
    for name, text in given.items():
        cell, found = entry.cells.get(name), entry.text(name)
        if name == "options":
            # A shard has a list with no letters, which a data frame writes to CSV in brackets.
            if found.startswith("["):
                listed = " ".join(map(str, cell)) if isinstance(cell, list) else found
                text, found = " ".join(row.options), listed
            text, found = (_LIST_MARKS.sub("", one) for one in (text, found))
        dated = mangling.is_date(cell) and mangling.convertible(text)
        copied = verdict == "edit" and entry.text(name) == entry.text(f"new_{name}")
        if found and not dated and not copied and not mangling.survives_as(text, found, legacy=entry.legacy):
            raise Refused(
                f"`{name}` was {_shown(text)}, and now reads {_shown(entry.text(name))}. Make a change in "
                f"`new_{name}`, with the verdict edit. If you sorted only some columns, undo that"
            )


def _typed(entry: Entry, row: Row, name: str) -> str:
    """The cell's text, unless there are signs that it is not what the reviewer typed."""
    cell, text = entry.cells.get(name), entry.text(name)
    if mangling.is_date(cell):
        raise Refused(f"the spreadsheet turned `{name}` into a date or time ({text}): {_AS_TEXT}")
    if is_error(text):
        raise Refused(f"the spreadsheet took `{name}` for a formula ({text}): {_AS_TEXT}")
    if entry.untyped and mangling.looks_converted(text):
        raise Refused(
            f"`{name}` reads {text}, which is how a spreadsheet rewrites what it takes for a date or a number: "
            f"{_AS_TEXT}. If it is right, start it with an apostrophe (in Excel, type two)"
        )
    # A legacy encoding writes `?` for a letter that it lacks, and the file may then be plain ASCII.
    inner = text.removesuffix("?") if name == "new_question" else text
    suspect = entry.legacy or (
        text.isascii() and not "".join((row.question, row.answer, *row.options)).isascii()
    )
    lost = entry.untyped and suspect and "?" in inner
    if lost or "\ufffd" in text:
        raise Refused(
            f"`{name}` lost letters when the file was saved ({_shown(text)}): save it as .xlsx or CSV UTF-8"
        )
    return mangling.unguarded(text)


def _with_point(text: str, name: str) -> str:
    match = _DECIMAL_COMMA.fullmatch(text)
    if not match:
        return text
    whole, part, rest = match.groups()
    if len(part) == 3 and whole.lstrip("+-") != "0" and len(whole.lstrip("+-")) <= 3:
        raise Refused(f"`{name}` is {text}: write either {whole}{part} or {whole}.{part}")
    return f"{whole}.{part}{rest}"


def _options(entry: Entry, row: Row) -> tuple[str, ...] | None:
    if isinstance(cell := entry.cells.get("new_options"), list):
        return tuple(map(str, cell)) or None
    if (text := _typed(entry, row, "new_options")) in ("", "[]"):
        return None
    lettered = r"(?:^|[|\n] *)([A-Z])[.)]\s+"
    before, *pieces = re.split(lettered, text)
    if not before and len(pieces) > 2 and ascii_uppercase.startswith("".join(pieces[::2])):
        return tuple(map(str.strip, pieces[1::2]))
    return tuple(filter(None, map(str.strip, text.split("\n" if "\n" in text else "|"))))


def _option_named(text: str, options: Sequence[str]) -> str:
    """By its text or its letter. What names none is left for the desk to refuse."""
    by_text = [option for option in options if option == text] or [
        option
        for option in options
        if option.casefold() == text.casefold() or mangling.same_value(option, text)
    ]
    by_letter = []
    if match := _LETTER.fullmatch(text):
        index = ascii_uppercase.index((match["a"] or match["b"]).upper())
        by_letter = [option for option in options[index : index + 1] if match["text"] in (None, option)]
    named = list(dict.fromkeys([*by_text, *by_letter]))
    if len(named) > 1:
        ways = " or ".join(f"({ascii_uppercase[options.index(option)]})" for option in named)
        raise Refused(f"`new_answer` {_shown(text)} fits more than one option: write {ways}")
    return named[0] if named else text


def _answer(entry: Entry, row: Row, options: Sequence[str]) -> str | None:
    cell = entry.cells.get("new_answer")
    if entry.text("new_answer") in options:
        return _option_named(entry.text("new_answer"), options)
    if not (text := _typed(entry, row, "new_answer")):
        return None
    if options:
        return _option_named(text, options)
    if row.task.question and row.task.question.format == "true_false":
        return mangling.truth(text) or text
    as_typed = isinstance(cell, str) and (not entry.untyped or cell.startswith("'"))
    if not as_typed and mangling.same_value(row.answer, text):
        return None
    if (
        isinstance(cell, float)
        and cell % 1
        and abs(cell) < 10
        and re.search(r"%|percent", row.question + row.answer, re.IGNORECASE)
    ):
        raise Refused(
            f"`new_answer` holds the number {text}, which may have been typed as a percentage: {_AS_TEXT}"
        )
    return _with_point(text, "new_answer")


def _tolerance(entry: Entry) -> float | None:
    text = entry.text("new_tolerance").lstrip("'± ")
    try:
        return float(_with_point(text, "new_tolerance")) if text else None
    except ValueError:
        raise Refused(f"`new_tolerance` is a number in the answer's unit, and not {_shown(text)}") from None


def _draft(entry: Entry, row: Row) -> Draft:
    options = _options(entry, row)
    if options and len(options) > len(ascii_uppercase):
        raise Refused(f"`new_options` has over {len(ascii_uppercase)} options")
    return Draft(
        question=_typed(entry, row, "new_question") or None,
        options=options,
        answer=_answer(entry, row, options or row.options),
        tolerance=_tolerance(entry),
    )


def decision_of(entry: Entry, row: Row, verdict: Any) -> Decision:
    """Only the `new_` columns can make an edit, so nothing that happens to the others ever does."""
    _check_untouched(entry, row, verdict)
    filled = [name for name in EDITS if entry.text(name) not in ("", "[]")]
    if verdict == "accept" and filled:
        raise Refused(
            f"the verdict is accept, but `{filled[0]}` is filled in: make it edit, or clear the cell"
        )
    if verdict == "edit" and not filled:
        raise Refused(f"an edit needs one of {', '.join(EDITS)}")
    seconds = entry.cells.get("seconds")
    said: dict[str, Any] = {"note": entry.text("note") or None, "seconds": seconds}
    if verdict != "edit":
        return Decision(verdict=verdict, reason=_reason(entry, verdict), **said)
    if row.task.question:
        return Decision(verdict="edit", draft=_draft(entry, row), **said)
    kind: Any = _option_named(keyword(entry.text("new_answer")), row.options)
    if kind not in get_args(Kind):
        raise Refused(f"`new_answer` is the figure's kind here: one of {', '.join(row.options)}")
    return Decision(verdict="correct", kind=kind, **said)
