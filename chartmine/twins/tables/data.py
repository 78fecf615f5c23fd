"""A user's table of data: a column of positions, and a column of values for each series."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, time
from itertools import dropwhile, product
from pathlib import Path

from msgspec import Struct

from chartmine.errors import BadFile
from chartmine.tables import decoded, keyword, text_of
from chartmine.tables.cells import is_error
from chartmine.tables.grids import SEPARATORS, Line, csv_lines
from chartmine.tables.workbooks import SIGNATURES, sheets_of

EXAMPLE = Path(__file__).with_name("example.csv")
MOST_SERIES, MOST_POSITIONS = 6, 200
_MOST_BYTES = 2**20
_LONGEST_NUMBER = 30
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[ '{other}]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d\d?)?"
    )
    for mark, other in ((".", ","), (",", "."))
}
"""A number by its decimal mark."""
_LIKE_A_NUMBER = re.compile(r"[-+(]?[$€£]?[-+]?[.,]?\d[\d.,' ]*(?:[eE][-+]?\d+)? ?[%)]?")
_WITH_UNIT = re.compile(r"(.+?) ?[(\[]([^()\[\]]+)[)\]]")
_SUMMARIES = frozenset(("total", "totals", "grand_total", "sum", "mean", "average", "median"))
_BLANKS = frozenset(("", "-", "na", "n/a", "#n/a", "nan", "null"))
_SHAPE = (
    "it needs a header, then a row for each position, with a column of numbers for each of two or more series"
)

_Row = tuple[int, list[str]]


class Column(Struct, frozen=True):
    name: str
    values: tuple[float | None, ...]
    """None where a cell is empty. The last is never."""


class Data(Struct, frozen=True):
    axis: str
    positions: tuple[str, ...]
    columns: tuple[Column, ...]
    unit: str = ""
    """If every series' heading ends in the same one, in brackets."""


def _text(cell: object) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    return " ".join(text_of(cell, "a cell").replace("−", "-").replace("\u200b", "").split())


def _filled(lines: Sequence[Line]) -> list[_Row]:
    """Without empty rows and columns, and with as many cells in each row."""
    rows = [(number, [*map(_text, cells)]) for number, cells in lines]
    rows = [(number, cells) for number, cells in rows if any(cells) and not cells[0].startswith("# ")]
    used = sorted({at for _, cells in rows for at, cell in enumerate(cells) if cell})
    if len(used) > MOST_POSITIONS:
        raise BadFile(f"it has over {MOST_POSITIONS} columns")
    return [(number, [cells[at] if at < len(cells) else "" for at in used]) for number, cells in rows]


def _failed(cell: str) -> bool:
    """`#N/A` is how a spreadsheet's user asks for a gap."""
    return is_error(cell) and cell.lower() not in _BLANKS


def _has_numbers(cells: Sequence[str]) -> bool:
    return any(
        _LIKE_A_NUMBER.fullmatch(cell) or _failed(cell) for cell in [cell for cell in cells if cell][1:]
    )


def _header_at(rows: Sequence[_Row]) -> int | None:
    """The last row of three headings or more before the numbers begin. The first of them may be blank."""
    found = None
    for at, (_, cells) in enumerate(rows):
        if found is not None and _has_numbers(cells):
            return found
        # A row of units has one word throughout, and a row of gaps has none.
        if len({cell for cell in cells[1:] if cell.lower() not in _BLANKS}) >= 2 and not _has_numbers(cells):
            found = at
    return None


def _separated(text: str) -> tuple[list[_Row], str]:
    """By the separator that gives the most rows below a header."""
    tries = {one: _filled(list(csv_lines(text, one, strict=False))) for one in SEPARATORS}

    def merit(separator: str) -> tuple[int, int]:
        rows, at = tries[separator], _header_at(tries[separator])
        return (0, 0) if at is None else (sum(_has_numbers(cells) for _, cells in rows[at:]), -at)

    best = max(tries, key=merit)
    return _filled(list(csv_lines(text, best))), best


def _rows(path: Path, sheet: str | None, encoding: str | None) -> tuple[list[_Row], str | None]:
    """With the separator, which a workbook lacks."""
    if path.stat().st_size > _MOST_BYTES:
        raise BadFile("it is over 1 MiB, and a chart takes a small table")
    data = path.read_bytes()
    if not data.startswith(SIGNATURES):
        return _separated(decoded(data, encoding)[0])
    sheets = {name: _filled(list(enumerate(cells, 1))) for name, cells in sheets_of(path).items()}
    fitting = [name for name, rows in sheets.items() if _header_at(rows) is not None]
    if (sheet and sheet not in sheets) or (not sheet and fitting[1:]):
        raise BadFile(f"name one of its sheets with --sheet: {', '.join(map(repr, sheets))}")
    return sheets[sheet or fitting[0]] if sheet or fitting else [], None


def _body(rows: Sequence[_Row], header: list[str]) -> list[_Row]:
    """Without a row of units, a header that is repeated, and notes below the last numbers."""
    below = dropwhile(lambda row: not _has_numbers(row[1]), rows)
    body = [(number, cells) for number, cells in below if cells != header]
    while sum(map(bool, body[-1][1])) == 1 and not _LIKE_A_NUMBER.fullmatch("".join(body[-1][1])):
        body.pop()
    return body


def _place(header: Sequence[str], name: str) -> int:
    spellings = [{keyword(one), keyword(_split(one)[0])} for one in header]
    found = [at for at, known in enumerate(spellings) if keyword(name) in known]
    if len(found) != 1:
        raise BadFile(f"{len(found)} columns are headed {name!r}: it has {', '.join(filter(None, header))}")
    return found[0]


def _split(heading: str) -> tuple[str, str]:
    match = _WITH_UNIT.fullmatch(heading)
    return (match[1], match[2]) if match else (heading, "")


def _widened(header: list[str], body: list[_Row], x: str | None) -> tuple[list[str], list[_Row]]:
    """A table with a row for each point, under `series` and `value`, gets a column for each series."""
    series, value = _place(header, "series"), _place(header, "value")
    others = [at for at, name in enumerate(header) if name and at not in (series, value)]
    if not x and len(others) != 1:
        raise BadFile("name the column of its positions with --x")
    axis = _place(header, x) if x else others[0]
    names = list(dict.fromkeys(cells[series] for _, cells in body))
    wide: dict[str, tuple[int, dict[str, str]]] = {}
    for number, cells in body:
        _, values = wide.setdefault(cells[axis], (number, {}))
        if cells[series] in values:
            raise BadFile(f"line {number}: {cells[series]!r} has a second value at {cells[axis]!r}")
        values[cells[series]] = cells[value]
    rows = [(number, [at, *(values.get(one, "") for one in names)]) for at, (number, values) in wide.items()]
    return [header[axis], *names], rows


def _decimal_mark(cells: Sequence[tuple[int, str]], separator: str | None) -> str:
    """`1,234` and `1.234` can be read in two ways. Another number, or else the separator, must show which."""
    fitting = [{mark for mark, form in _FORMS.items() if form.fullmatch(text)} for _, text in cells]
    sure = {
        mark: cell for cell, marks in zip(cells, fitting, strict=True) if len(marks) == 1 for mark in marks
    }
    if len(sure) > 1:
        raise BadFile(f"line {sure['.'][0]}: {sure['.'][1]} has a decimal point, and {sure[','][1]} a comma")
    for (number, text), marks in zip(cells, fitting, strict=True):
        doubtful = ("," in text and separator != ",") or ("." in text and separator == ";")
        if marks and doubtful and not sure:
            raise BadFile(
                f"line {number}: {text} may mean two things: save the table with commas between cells"
            )
    return next(iter(sure), ".")


def _value(text: str, line: int, heading: str, mark: str) -> float | None:
    if text.lower() in _BLANKS:
        return None
    if len(text) > _LONGEST_NUMBER or not _FORMS[mark].fullmatch(text):
        raise BadFile(
            f"line {line}: {text[:40]!r} is not a plain number, under {heading[:40]!r}. "
            "A unit goes in --unit, --x names the column of positions, and --series picks the others"
        )
    return float(re.sub(rf"[^\deE+{mark}-]", "", text).replace(",", "."))


def _positions(body: Sequence[_Row], axis: int) -> tuple[str, ...]:
    if len(body) > MOST_POSITIONS:
        raise BadFile(f"it has over {MOST_POSITIONS} positions")
    uses = Counter(cells[axis] for _, cells in body)
    for number, cells in body:
        if keyword(cells[axis]) in _SUMMARIES:
            raise BadFile(f"line {number}: the row {cells[axis]!r} would be drawn as data, so take it out")
        if not cells[axis] or uses[cells[axis]] > 1:
            raise BadFile(
                f"line {number}: its position is blank or repeated. With a row for each point, "
                "head the columns `series` and `value`"
            )
    return tuple(cells[axis] for _, cells in body)


def _check_formulas(header: Sequence[str], body: Sequence[_Row], used: Sequence[int]) -> None:
    for (number, cells), at in product(body, used):
        if _failed(cells[at]):
            raise BadFile(
                f"line {number}: the cell under {header[at][:40]!r} holds the error {cells[at][:40]}: "
                "mend its formula, or clear it to leave a gap"
            )


def _data(rows: list[_Row], separator: str | None, x: str | None, series: Sequence[str]) -> Data:
    if (at := _header_at(rows)) is None:
        raise BadFile(_SHAPE)
    (_, header), *body = _filled([rows[at], *_body(rows[at + 1 :], rows[at][1])])
    for number, cells in body:
        if any(cell and not name for name, cell in zip(header[1:], cells[1:], strict=True)):
            raise BadFile(f"line {number}: a cell has no heading above it")
    if {"series", "value"} <= {*map(keyword, header)}:
        (header, body), x = _widened(header, body, x), None
    elif not (x or header[0]) and header[3:] and [one[0] for _, one in body] == [*map(str, range(len(body)))]:
        raise BadFile("its first column may only number the rows: name the column of positions with --x")
    axis = _place(header, x) if x else 0
    chosen = [_place(header, one) for one in series] or [
        n for n, one in enumerate(header) if one and n != axis
    ]
    if not 2 <= len(chosen) <= MOST_SERIES:
        raise BadFile(
            f"it has {len(chosen)} series, and a test takes 2 to {MOST_SERIES}: --series picks them"
        )
    _check_formulas(header, body, [axis, *chosen])
    positions = _positions(body, axis)
    mark = _decimal_mark([(number, cells[n]) for number, cells in body for n in chosen], separator)
    units = {_split(header[n])[1] for n in chosen}
    unit = units.pop() if len(units) == 1 else ""
    columns = [
        Column(
            _split(header[n])[0] if unit else header[n],
            tuple(_value(cells[n], number, header[n], mark) for number, cells in body),
        )
        for n in chosen
    ]
    if lacking := [one.name for one in columns if one.values[-1] is None]:
        raise BadFile(f"line {body[-1][0]}: the last position has no value for {lacking[0]!r}")
    return Data(header[axis], positions, tuple(columns), unit)


def read_data(
    path: Path,
    *,
    x: str | None = None,
    series: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> Data:
    """From a CSV file or a workbook. Without `x` and `series`, the first column is against all the others."""
    try:
        return _data(*_rows(path, sheet, encoding), x, series)
    except BadFile as error:
        raise BadFile(f"{path}: {error}") from error
