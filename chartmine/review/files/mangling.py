"""What spreadsheets do to text, and how to tell that from what a person changed."""

import math
import re
import unicodedata
from datetime import date, time, timedelta

import ftfy

from chartmine.tables.cells import is_error

_TRUTHS = {
    "True": ("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "prawda", "sant", "истина"),
    "False": ("false", "falsch", "faux", "falso", "onwaar", "fałsz", "falskt", "ложь"),
}
_MONTH = (
    r"(?:jan|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[iy]|jui?[nl]|a[uo][gû]|ago|se[pt]|o[cku]t|nov|d[eéi][cz]|ene)"
    r"[a-zéû]{0,6}\.?"
)
_DATE = re.compile(
    rf"\d{{1,2}}\.?[- ]{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}[- ]\d\d|\d{{1,4}}([-/.])\d{{1,2}}\1\d{{2,4}}(?:[ T][\d:]+)?"
    r"|\d{1,2}:\d\d:\d\d(?: [AP]M)?|\d+月\d+日",
    re.IGNORECASE,
)
_SCIENTIFIC = re.compile(r"-?\d[.,]\d\d+E[+-]\d\d+")
_NUMBER = re.compile(r"(?P<digits>[+-]?[\d.,]*\d[.,]?(?:[eE][+-]?\d+)?)(?P<percent>%?)")
_CONVERTIBLE = re.compile(rf"(?=.*\d)(?:[\W\d]|{_MONTH}|[ap]m|[et](?=[\d+-]))+", re.IGNORECASE)
_FORMULA_START = ("=", "+", "-", "@", "'")
# A date that is shown as a number counts days from 1900. These are the years 1954 to 2064.
_DATE_SERIALS = range(20_000, 60_000)
# Longer text is neither a number nor a date.
_SHORT = 40


def mended(text: str) -> str:
    """Also UTF-8 that was opened as another encoding and saved again, which a spreadsheet's import may do."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", ftfy.fix_encoding(text)).replace("\xa0", " ")
    return text.strip()


def truth(text: str) -> str | None:
    """`True` or `False`, also from the words that spreadsheets in other languages write."""
    return next((name for name, words in _TRUTHS.items() if text.casefold() in words), None)


def convertible(text: str) -> bool:
    """Whether a spreadsheet might read it as a number, a date or a truth value."""
    return len(text) <= _SHORT and bool(truth(text) or _CONVERTIBLE.fullmatch(text))


def guarded(text: str) -> str:
    """As one line of a CSV cell. The apostrophe keeps a spreadsheet from running or converting it."""
    text = " ".join(text.split())
    return f"'{text}" if text.startswith(_FORMULA_START) or convertible(text) else text


def unguarded(text: str) -> str:
    """An apostrophe that guards nothing is part of the text."""
    rest = text.removeprefix("'")
    return rest if rest.startswith(_FORMULA_START) or convertible(rest) or looks_converted(rest) else text


def is_date(cell: object) -> bool:
    return isinstance(cell, date | time | timedelta)


def looks_converted(text: str) -> bool:
    """Whether it has a form that a spreadsheet gives to what it took for a date or an exponent."""
    return bool(_DATE.fullmatch(text) or _SCIENTIFIC.fullmatch(text))


def _values(text: str) -> list[float]:
    """Each number that it can stand for, with a decimal point or a decimal comma."""
    # Accountants put a negative number in brackets.
    bare = re.sub(r"^\((.*)\)$", r"-\1", re.sub(r"[\s'’$€£]", "", text.replace("−", "-")))
    match = _NUMBER.fullmatch(bare) if len(bare) <= _SHORT else None
    if not match:
        return []
    values = []
    for point, group in (".,", ",."):
        plain = re.sub(
            rf"(?<=[1-9])\{group}(?=\d{{3}}(?!\d))|(?<=\d0)\{group}(?=\d{{3}}(?!\d))", "", match["digits"]
        )
        if group not in plain and plain.count(point) <= 1:
            values.append(float(plain.replace(point, ".")) / (100 if match["percent"] else 1))
    return values


def same_value(text: str, cell: str) -> bool:
    """Whether `cell` is what a spreadsheet writes for the number or truth value `text`: 7 for 007, TRUE for True."""
    if truth(text):
        return truth(text) == truth(cell)
    return any(math.isclose(one, other, rel_tol=1e-9) for one in _values(text) for other in _values(cell))


def _plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", mended(text)).casefold().split()).lstrip("'")


def _same_but_for_lost_letters(text: str, cell: str) -> bool:
    """A legacy encoding turns a letter that it lacks into `?`, or into up to three that look like it."""
    kept, found = ("".join(re.findall(r"[a-z0-9]", one.lower())) for one in (text, cell))
    remaining = iter(found)
    lost = sum(not letter.isascii() for letter in text)
    return lost > 0 and len(found) - len(kept) <= 3 * lost and all(letter in remaining for letter in kept)


def survives_as(text: str, cell: str, *, legacy: bool) -> bool:
    """Whether a trip through a spreadsheet can turn `text` into `cell` with nobody typing."""
    cell = cell.lstrip("'")
    if _plain(text) == _plain(cell) or same_value(text, cell):
        return True
    if truth(text):
        return cell == ("1" if truth(text) == "True" else "0")
    if text.startswith(_FORMULA_START) and is_error(cell):
        return True
    if convertible(text):
        if _DATE.fullmatch(cell):
            return True
        if _SCIENTIFIC.fullmatch(cell):
            return any(math.isclose(a, b, rel_tol=0.01) for a in _values(text) for b in _values(cell))
        return not _values(text) and cell.isdecimal() and len(cell) == 5 and int(cell) in _DATE_SERIALS
    lossy = legacy or cell.isascii() or cell.count("?") > text.count("?") or "\ufffd" in cell
    return lossy and _same_but_for_lost_letters(text, cell)
