"""People as judges: a sheet to fill in, which shows neither who answered nor any other grade."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from chartmine.errors import BadFile, UsageError
from chartmine.evaluation.judging.cases import judgement, shown
from chartmine.evaluation.judging.rubrics import Rubric
from chartmine.evaluation.scoring import FULL_MARKS, Case
from chartmine.evaluation.scoring.grades import PEOPLE, stored_judgements
from chartmine.tables import Record, converted, read_table, text_of
from storage.lake import Lake
from storage.records.ids import content_id
from storage.records.judgements import Judgement

HEADER = ("item", "question", "key", "response", "points", "note")
_SHEETS = "grading"
_POINTS = re.compile(r"(\d(?:[.,]\d{1,2})?)(?: ?/ ?5)?")
_LONGEST_NAME = 64


class _Sheet(Struct, frozen=True):
    """The lake's record of a sheet, so that a grade holds for the response whatever a spreadsheet made of it."""

    rubric: str
    cases: dict[str, Case]
    """By item."""


class Pushed(Struct, frozen=True):
    stored: int
    unchanged: int
    blank: int


def pull(lake: Lake, cases: Sequence[Case], rubric: Rubric) -> list[Sequence[str]]:
    """The sheet's rows, with the rubric above the header."""
    # The word keeps a spreadsheet from reading an item as a number.
    sheet = _Sheet(rubric.id, {f"item-{content_id(case.id, rubric.id)}": case for case in cases})
    rubric.store(lake)
    lake.location.write(f"{_SHEETS}/{content_id(sheet)}.json", msgspec.json.encode(sheet))
    rows = [
        (item, case.key.question, case.key.answer, shown(case), "", "") for item, case in sheet.cases.items()
    ]
    return [(rubric.text,), HEADER, *rows]


def _points(record: Record) -> float | None:
    if not (text := text_of(record.cells.get("points"), "points").strip()):
        return None
    found = _POINTS.fullmatch(text)
    if not found or (points := float(found[1].replace(",", "."))) > FULL_MARKS:
        raise BadFile(f"the points {text[:40]!r} are not a number from 0 to {FULL_MARKS}")
    return points


def push(lake: Lake, path: Path, grader: str, encoding: str | None = None) -> Pushed:
    """All of the sheet, or with a fault none of it. A changed grade replaces the grader's earlier one."""
    grader = " ".join(grader.split())
    if not 0 < len(grader) <= _LONGEST_NAME or not grader.isprintable() or grader == PEOPLE:
        raise UsageError(
            f"a grader's name has 1 to {_LONGEST_NAME} printable characters, and is not `{PEOPLE}`"
        )
    sheets = [
        msgspec.json.decode(lake.location.read(one), type=_Sheet) for one in lake.location.files(_SHEETS)
    ]
    items = {item: (case, sheet.rubric) for sheet in sheets for item, case in sheet.cases.items()}
    given: dict[str, Judgement] = {}

    def take(record: Record) -> bool:
        item = text_of(record.cells.get("item"), "item").strip().lower()
        if item not in items:
            raise BadFile(f"the item {item[:40]!r} was not pulled from the lake at {lake.url}")
        if (points := _points(record)) is None:
            return False
        if item in given and given[item].points != points:
            raise BadFile("an earlier row gives this item other points")
        case, rubric_id = items[item]
        note = text_of(record.cells.get("note"), "note").strip() or None
        given[item] = judgement(case, grader, rubric_id, points, note, person=True)
        return True

    table = read_table(path, ("item", "points"), ("note",), encoding, workbooks=True)
    filled = converted(path, table.records, take)
    past = {
        (one.case_id, one.rubric): (one.points, one.reason)
        for one in stored_judgements(lake)
        if one.person and one.judge == grader
    }
    new = [one for one in given.values() if past.get((one.case_id, one.rubric)) != (one.points, one.reason)]
    if new:
        lake.append(new)
    return Pushed(len(new), len(given) - len(new), filled.count(False))
