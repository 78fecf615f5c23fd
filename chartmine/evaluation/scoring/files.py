"""A file of responses from any harness, with its own keys or with those of a version or an exam."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import structs

from chartmine.errors import BadFile, UsageError
from chartmine.evaluation.running import Questions, rows_by_id, store_responses
from chartmine.evaluation.scoring.grades import Case
from chartmine.evaluation.scoring.keys import key_of, options_of
from chartmine.tables import Record, Table, converted, keyword, read_table, text_of
from qa_generation.answers import Key
from storage.lake import Lake
from storage.records.evaluations import Evaluation
from storage.versions import QuestionRow

_REQUIRED = ("question_id", "response")
_OPTIONAL = ("format", "options", "answer", "tolerance", "question", "origin")
_WITH_COMMA = re.compile(r"-?\d+,\d+(?: ?%)?")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}(?: ?%)?")


def _with_commas(record: Record, names: tuple[str, ...]) -> dict[str, str]:
    cells = {name: str(record.cells.get(name, "")).strip() for name in names}
    numeric = keyword(record.cells.get("format")).startswith("open")
    return {name: text for name, text in cells.items() if numeric and _WITH_COMMA.fullmatch(text)}


def _with_points(record: Record) -> Record:
    found = _with_commas(record, ("answer", "tolerance", "response"))
    if unclear := [text for text in found.values() if _THOUSANDS.fullmatch(text)]:
        fault = f"the file has decimal commas, so {unclear[0]} may mean two things: write it with a point or no comma"
        return structs.replace(record, fault=fault)
    cells = record.cells | {name: text.replace(",", ".") for name, text in found.items()}
    return structs.replace(record, cells=cells)


def _records(table: Table) -> list[Record]:
    """A spreadsheet that puts semicolons between cells may write 12.5 as `12,5`."""
    decimal_commas = table.separator not in (None, ",") and any(
        not _THOUSANDS.fullmatch(text)
        for record in table.records
        for text in _with_commas(record, ("answer", "tolerance")).values()
    )
    return [*map(_with_points, table.records)] if decimal_commas else table.records


def _given(record: Record) -> tuple[str, str]:
    question_id, response = (
        text_of(record.cells.get("question_id"), "question_id"),
        record.cells.get("response"),
    )
    if not question_id.strip():
        raise BadFile("it has no question_id")
    # Harnesses that can sample several responses keep even one in a list.
    if isinstance(response, list) and len(response) <= 1:
        response = response[0] if response else None
    return question_id.strip(), text_of(response, "response")


def _keyed(record: Record, rows: Mapping[str, QuestionRow], name: str) -> Case:
    question_id, response = _given(record)
    if (row := rows.get(question_id)) is None:
        raise BadFile(f"{name} has no question {question_id[:40]!r}")
    shown = options_of(record.cells.get("options")) if row.options else ()
    if shown and sorted(shown) != sorted(row.options) and shown != options_of(row.options):
        raise BadFile(f"its options are not those of the question in {name}")
    order = shown if sorted(shown) == sorted(row.options) else None
    return Case(row.question_id, response, Key.of(row.as_question(), order), question_id)


def read_cases(path: Path, questions: Questions | None = None, encoding: str | None = None) -> list[Case]:
    """One for each row. With `questions`, the file's own keys are passed over, and its order of options holds."""
    table = read_table(path, _REQUIRED, _OPTIONAL, encoding)
    if questions:
        rows = rows_by_id(questions)
        return converted(path, table.records, lambda record: _keyed(record, rows, questions.name))
    sound = [record.cells for record in table.records if not record.fault]
    for name in ("answer", "format"):
        if sound and not any(name in cells for cells in sound):
            raise UsageError(
                f"{path} has no column `{name}`: add it, or take the keys from --against VERSION"
            )
    return converted(path, _records(table), lambda record: Case(*_given(record), key_of(record.cells)))


def store_cases(lake: Lake, questions: Questions, examinee: str, cases: Sequence[Case]) -> Evaluation:
    responses = {case.question_id: case.response or "" for case in cases}
    if len(responses) < len(cases):
        raise UsageError("--save takes one response to each question, and the file repeats some")
    options = {row.question_id: row.options for row in questions.rows()}
    if any(case.key.options != options[case.question_id] for case in cases):
        raise UsageError(f"--save takes responses to the options in the order that {questions.name} has them")
    return store_responses(lake, questions, examinee, responses)
