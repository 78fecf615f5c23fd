"""Lists of papers as people keep them: notes in plain text, or a spreadsheet's rows."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from chartmine.crawl.ids import ArxivId, digits_in, parse_id
from chartmine.errors import BadFile, UsageError
from chartmine.tables import decoded, text_of
from chartmine.tables.grids import csv_lines
from chartmine.tables.workbooks import SIGNATURES, sheets_of

# Room for 100,000 rows with titles and authors. A larger file is something else, such as the snapshot.
_MAX_BYTES = 64 * 2**20
_MAX_NAMED = 10
_SEPARATORS = "\t;,|"
_ID_HEADER = re.compile(r"arxiv|e-?print|^\W*(?:paper[ _-]?)?id\W*$", re.IGNORECASE)
_WORD = re.compile(r"[^\s,;|<>()\[\]{}\"'`*“”‘’]+")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*|^\s*%.*")
# An id that a spreadsheet took for a number, perhaps with a decimal comma or grouped thousands.
_NUMBER = re.compile(r"(?P<month>(?:\d[,.\s'’]?)?\d(?:0[1-9]|1[0-2]))[.,](?P<number>\d{1,5})")
_MEANT_AS_ID = re.compile(
    r"arxiv\.org/(?:abs|pdf)/|(?<![\d.])\d{3,4}\.\d{3,}|^[a-z.-]+/\d{6,8}(?:v\d+)?$", re.I
)

_log = logging.getLogger(__name__)


class _Cell(Struct, frozen=True):
    line: int
    text: str


class _Row(Struct, frozen=True):
    line: int
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def _like_id(text: str) -> bool:
    return bool(parse_id(text) or _NUMBER.fullmatch(text))


def _id_words(text: str) -> list[str]:
    words = (word.rstrip(".:") for word in _WORD.findall(text))
    return [word for word in words if parse_id(word) or _MEANT_AS_ID.search(word)]


def _holds_id(text: str) -> bool:
    return _like_id(text) or any(map(parse_id, _id_words(text)))


def _like_header(row: _Row) -> tuple[int, bool]:
    """A title above the header fills fewer cells, and a row below it seldom says "arXiv" or "id"."""
    return sum(map(bool, row.cells)), any(map(_ID_HEADER.search, row.cells))


def _rows(text: str, separator: str) -> list[_Row]:
    """Nothing if the quotes do not pair up under this separator: an open one would swallow the rows below it."""
    try:
        # People guard an id from their spreadsheet with '2401.01230 or ="2401.01230".
        rows = [
            _Row(line, [cell.strip().strip("='\"") for cell in cells])
            for line, cells in csv_lines(text, separator)
        ]
    except BadFile:
        return []
    # "#" alone heads a column of row numbers.
    return [row for row in rows if any(row.cells) and (row.at(0) == "#" or not _COMMENT.match(row.at(0)))]


def _id_cells(rows: Sequence[_Row], header: _Row) -> list[_Cell]:
    """Each row's id. Columns of the same paper, such as its id and its link, stand in for each other."""
    holding = sorted({n for row in rows for n, cell in enumerate(row.cells) if parse_id(cell)})
    named = [n for n, name in enumerate(header.cells) if _ID_HEADER.search(name)]
    named = [n for n in named if any(_like_id(row.at(n)) for row in rows)]
    columns = (
        named or holding or [next(n for row in rows for n, cell in enumerate(row.cells) if _holds_id(cell))]
    )
    cells = []
    for row in rows:
        ids = {text: found for text in map(row.at, columns) if (found := parse_id(text))}
        if len({found.paper_id for found in ids.values()}) > 1:
            raise UsageError(
                f"line {row.line} names several papers: head only the column to crawl 'arxiv_id'"
            )
        text = next(iter(ids), None) or max(map(row.at, columns), key=_like_id)
        found_in_it = [] if _like_id(text) else _id_words(_COMMENT.sub("", text))
        cells += [_Cell(row.line, word) for word in found_in_it or [text]]
    return cells


def _table(text: str, *, named_as_table: bool) -> list[_Cell] | None:
    """None for plain text, where any word may be an id."""
    splits = (_rows(text, separator) for separator in _SEPARATORS)
    rows = max(splits, key=lambda rows: sum(any(map(_like_id, row.cells)) for row in rows))
    first = next((n for n, row in enumerate(rows) if any(map(_holds_id, row.cells))), None)
    if first is None:
        return None
    width = len(rows[first].cells)
    above = [row for row in rows[:first] if len(row.cells) == width]
    if above and (named_as_table or width > 1):
        header = max(reversed(above), key=_like_header)
        return _id_cells([row for row in rows if row.line > header.line], header)
    if named_as_table and all(sum(map(_like_id, row.cells)) == 1 for row in rows[first:]):
        return _id_cells(rows[first:], _Row(0, []))
    return None


def _words(text: str) -> list[_Cell]:
    cells: list[_Cell] = []
    for line, written in enumerate(text.splitlines(), 1):
        said = _COMMENT.sub("", written).strip()
        if ids := _id_words(said):
            cells += [_Cell(line, word) for word in ids]
        elif said and (cells or _like_id(said)):
            cells.append(_Cell(line, said))
    return cells


def _lost_zeros(cells: Sequence[_Cell]) -> bool:
    """Whether a spreadsheet explains short ids: it leaves no outer zero anywhere, and rounded none of them."""
    numbers = [match for cell in cells if (match := _NUMBER.fullmatch(cell.text))]
    longest = max((digits_in(_month(match)) for match in numbers), default=0)
    whole = any(len(match["number"]) == longest for match in numbers)
    return whole and not any(match[0].startswith("0") or match[0].endswith("0") for match in numbers)


def _month(number: re.Match[str]) -> str:
    return re.sub(r"\D", "", number["month"]).zfill(4)


def _repaired(text: str, *, lost_zeros: bool) -> ArxivId | None:
    match = _NUMBER.fullmatch(text)
    if not match:
        return None
    month = _month(match)
    return parse_id(f"{month}.{match['number'].ljust(digits_in(month) if lost_zeros else 0, '0')}")


def _why_not(text: str) -> str:
    match = _NUMBER.fullmatch(text)
    if whole := _repaired(text, lost_zeros=False):
        return f"{text} is not an arXiv id: write {whole}"
    if match and (padded := _repaired(text, lost_zeros=True)):
        typed = f"{_month(match)}.{match['number'].zfill(digits_in(_month(match)))}"
        return f"{text} is too short: {padded} if a spreadsheet dropped zeros, or perhaps {typed}. Write it in full"
    return f"{text[:80]!r} is not an arXiv id, such as 2401.01234, 1412.6980v2 or cs/0112017"


def _listed(problems: Sequence[str]) -> str:
    more = len(problems) - _MAX_NAMED
    return "; ".join(problems[:_MAX_NAMED]) + (f"; and {more} more" if more > 0 else "")


def _resolve(cells: Sequence[_Cell], name: str, *, lost_zeros: bool) -> list[ArxivId]:
    ids, faults, repairs, without = [], [], [], []
    for cell in cells:
        if found := parse_id(cell.text):
            ids.append(found)
        elif found := _repaired(cell.text, lost_zeros=lost_zeros):
            ids.append(found)
            repairs.append(f"line {cell.line}: {cell.text} is {found}")
        elif _NUMBER.fullmatch(cell.text) or _MEANT_AS_ID.search(cell.text):
            faults.append(f"line {cell.line}: {_why_not(cell.text)}")
        else:
            without.append(f"line {cell.line}")
    if faults or not ids:
        raise UsageError(_listed(faults) or "no arXiv id or link found")
    if repairs:
        _log.warning("%s: restored ids that a spreadsheet took for numbers: %s", name, _listed(repairs))
    if without:
        _log.warning("%s: skipped for having no arXiv id: %s", name, _listed(without))
    return ids


def distinct(ids: Iterable[ArxivId]) -> list[ArxivId]:
    """Each paper once, where it first came, in the newest version asked for. No version means the newest."""
    papers: dict[str, ArxivId] = {}
    for new in ids:
        old = papers.setdefault(new.paper_id, new)
        if old.version and (new.version is None or new.version > old.version):
            papers[new.paper_id] = new
    return list(papers.values())


def read_ids(texts: Sequence[str]) -> list[ArxivId]:
    """Ids that were typed one by one, so none is repaired or skipped."""
    if faults := [_why_not(text) for text in texts if not parse_id(text)]:
        raise UsageError(_listed(faults))
    return distinct(filter(None, map(parse_id, texts)))


def _sheet_text(path: Path) -> str:
    """The one sheet that holds ids, with a line for each row and tabs between its cells."""
    sheets = {
        name: [[" ".join(text_of(cell, "a cell").split()) for cell in row] for row in rows]
        for name, rows in sheets_of(path).items()
    }
    holding = [name for name, rows in sheets.items() if any(_holds_id(cell) for row in rows for cell in row)]
    if holding[1:]:
        raise UsageError(
            f"the sheets {', '.join(map(repr, holding))} may hold ids: save the one to crawl as CSV"
        )
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(sheets[holding[0]] if holding else ())
    return text.getvalue()


def read_list(path: Path) -> list[ArxivId]:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > _MAX_BYTES:
        raise UsageError(f"{path}: a list may have at most {_MAX_BYTES // 2**20} MiB")
    workbook = data.startswith(SIGNATURES)
    try:
        text = _sheet_text(path) if workbook else decoded(data, None)[0]
        text = text.replace("\ufeff", "").replace("\u200b", "")
        table = _table(text, named_as_table=workbook or path.suffix.lower() in {".csv", ".tsv"})
        lost_zeros = table is not None and _lost_zeros(table)
        return distinct(_resolve(table or _words(text), path.name, lost_zeros=lost_zeros))
    except (BadFile, UsageError) as error:
        raise UsageError(f"{path}: {error}") from error
