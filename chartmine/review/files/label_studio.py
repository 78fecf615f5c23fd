"""A batch as Label Studio tasks, and its JSON exports read back."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.sax.saxutils import quoteattr

import msgspec
from msgspec import Struct

from chartmine.review.decisions import REASONS
from chartmine.review.files import pictures
from chartmine.review.files.rows import ALTERED, EDITS, TO_FILL, VERDICTS, Entry, Row
from chartmine.review.records import Refused
from storage.files import Blobs


class _Value(Struct):
    choices: list[str] = []
    text: list[str] | str = []


class _Result(Struct):
    from_name: str = ""
    value: _Value = msgspec.field(default_factory=_Value)


class _Annotation(Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    """The annotator skipped the task."""
    completed_by: object = None
    updated_at: str | None = None
    lead_time: float | None = None


class _Data(Struct):
    item: str | None = None


class _Task(Struct):
    """The JSON export fills `data` and `annotations`. JSON-MIN is flat, with a row for each annotation."""

    id: int | str | None = None
    data: _Data | None = None
    annotations: list[_Annotation] = []
    item: str | None = None
    verdict: object = None
    reason: object = None
    note: object = None
    new_question: object = None
    new_options: object = None
    new_answer: object = None
    new_tolerance: object = None


def _choices(words: Iterable[tuple[str, str]]) -> str:
    return "\n".join(
        f"        <Choice value={quoteattr(word)} hint={quoteattr(hint)}/>" for word, hint in words
    )


def config() -> bytes:
    """It is the same for every batch, so one project can take them all."""
    text = Path(__file__).with_name("label_studio.xml").read_text(encoding="utf-8")
    verdicts = (entry for entry in VERDICTS.items() if entry[0] != "undo")
    return text.format(verdicts=_choices(verdicts), reasons=_choices(REASONS["reject"].items())).encode()


def _data(row: Row, blobs: Blobs) -> dict[str, str]:
    evidence = pictures.evidence_text(row)
    return {
        "item": row.item,
        "question": row.question,
        "options": "\n".join(row.lettered),
        "key": f"Answer: {row.answer}" + (f" ± {row.tolerance}" if row.tolerance else ""),
        "evidence": evidence and f"Rests on: {evidence}",
        "caption": f"{ALTERED} " * row.altered + f"{row.source}. {row.task.figure.caption}",
        "context": "\n\n".join(row.task.figure.context),
        "image": pictures.data_uri(blobs.get(row.image_path), pictures.marks(row)),
    }


def as_tasks(rows: Sequence[Row], blobs: Blobs) -> bytes:
    return msgspec.json.encode([{"data": _data(row, blobs)} for row in rows])


def _annotated(place: str, item: str | None, annotation: _Annotation) -> Entry:
    cells: dict[str, object] = {"item": item, "seconds": annotation.lead_time}
    for result in annotation.result:
        said = result.value.choices or result.value.text
        if result.from_name in TO_FILL:
            cells[result.from_name] = said if isinstance(said, str) else "\n".join(said)
    # A box that was filled in and then hidden by another verdict may be exported all the same.
    hidden = {"edit": ("reason",), "reject": EDITS}.get(str(cells.get("verdict")), ("reason", *EDITS))
    return Entry(place, {name: cell for name, cell in cells.items() if name not in hidden})


def _entries(task: _Task, number: int) -> Iterator[Entry]:
    place = f"task {number if task.id is None else task.id}"
    if task.data is None:
        yield Entry(place, {name: getattr(task, name) for name in ("item", *TO_FILL)})
        return
    done = sorted(
        (one for one in task.annotations if not one.was_cancelled), key=lambda one: one.updated_at or ""
    )
    newest = {repr(one.completed_by): one for one in done}
    for annotation in newest.values() or [_Annotation()]:
        yield _annotated(place, task.data.item, annotation)


def read_export(path: Path) -> list[Entry]:
    try:
        tasks = msgspec.json.decode(path.read_bytes().removeprefix(codecs.BOM_UTF8), type=list[_Task])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refused(f"it is not a JSON or JSON-MIN export of Label Studio: {error}") from error
    return [entry for number, task in enumerate(tasks, 1) for entry in _entries(task, number)]
