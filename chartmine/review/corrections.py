"""A file of corrections, for retraining the classifier."""

import re
from pathlib import Path
from typing import Any, get_args

from chartmine.errors import BadFile
from chartmine.tables import Record, converted, keyword, read_table, text_of
from classifiers.corrections import Correction
from storage.records.figures import ChartType, Kind

_IDS = ("graphic_id", "figure_id", "id")
_TYPES = ("chart_types", "types")


def _known(word: str, allowed: tuple[Any, ...], what: str) -> Any:
    if word not in allowed:
        raise BadFile(f"{word[:40]!r} is not a {what}: choose from {', '.join(allowed)}")
    return word


def _correction(record: Record) -> Correction:
    cells = record.cells
    name = next(filter(None, (text_of(cells.get(column), column).strip() for column in _IDS)), None)
    if not name:
        raise BadFile("a correction needs a `graphic_id` or a `figure_id`")
    kind = _known(keyword(cells.get("kind")), get_args(Kind), "kind")
    # A list, its JSON text as `chartmine sql` prints it, or names with separators.
    listed = re.split(r"""[,;|\[\]"'\n]""", str(next(filter(None, map(cells.get, _TYPES)), "")))
    types = {_known(word, get_args(ChartType), "chart type") for word in map(keyword, listed) if word}
    # A row that was exported as a chart and then given another kind may still list its old types.
    return Correction(name, kind, tuple(sorted(types)) if kind == "data_chart" else ())


def read_corrections(path: Path) -> list[Correction]:
    return converted(path, read_table(path, ("kind",), (*_IDS, *_TYPES), workbooks=True).records, _correction)
