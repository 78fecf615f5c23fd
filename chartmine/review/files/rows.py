"""A batch's rows as every format shows them, and as they come back."""

import re
from string import ascii_uppercase
from typing import get_args

from msgspec import Struct

from chartmine.review.files.mangling import mended
from chartmine.review.records import Batch, Task
from storage.records.figures import Kind
from storage.records.ids import content_id

VERDICTS = {
    "accept": "The question is sound and its answer is right.",
    "reject": "Drop the question. Give a reason.",
    "edit": "Mend it: fill in only those of the new_ columns that change.",
    "reject_figure": "Drop every question on this figure. One row is enough.",
    "reject_reading": "The marked evidence is wrong. Drops every computed question on this figure.",
    "undo": "Take back what an earlier copy of this file said in this row.",
}
EDITS = ("new_question", "new_options", "new_answer", "new_tolerance")
TO_FILL = ("verdict", "reason", "note", *EDITS)
SHOWN = ("question", "options", "answer", "tolerance")
"""These come back only to be compared. What counts is what the lake says was handed out."""
READ = ("item", *TO_FILL, *SHOWN)

ALTERED = "This picture was altered on purpose. Judge by it alone: the paper's words describe the original."

ITEM = re.compile(r"item-(?P<batch>[0-9a-z_-]{1,64})-[0-9a-f]{10}")
"""It starts with a word, so that no spreadsheet takes it for a number or a date."""


class Row(Struct, frozen=True, kw_only=True):
    item: str
    number: int
    """From 1."""
    task: Task
    image_path: str
    question: str
    options: tuple[str, ...]
    answer: str
    tolerance: str

    @property
    def lettered(self) -> list[str]:
        return [f"{letter}. {option}" for letter, option in zip(ascii_uppercase, self.options, strict=False)]

    @property
    def altered(self) -> bool:
        return bool(self.task.question and self.task.question.variant_id)

    @property
    def source(self) -> str:
        return f"Figure {self.task.figure.number} of {self.task.figure.paper_id}"


class Entry(Struct, frozen=True):
    """A row of a pushed file."""

    place: str
    """Such as `line 7`."""
    cells: dict[str, object]
    """By the names in `READ`. None is empty."""
    untyped: bool = False
    """From a CSV file, where what was typed cannot be told from what a spreadsheet made of it."""
    legacy: bool = False
    """The file's encoding is not Unicode."""
    fault: str | None = None

    def text(self, column: str) -> str:
        cell = self.cells.get(column)
        text = "" if cell is None else number_text(cell) if isinstance(cell, float) else str(cell)
        return mended(text)


def number_text(value: float) -> str:
    """Fifteen digits are what a spreadsheet keeps."""
    return f"{value:.15g}"


def _row(task: Task, item: str, number: int) -> Row:
    asked = task.question
    return Row(
        item=item,
        number=number,
        task=task,
        image_path=(asked or task.figure).image_path,
        question=asked.question if asked else "What kind of figure is this?",
        options=asked.options if asked else get_args(Kind),
        answer=asked.answer if asked else task.figure.kind or "",
        tolerance=number_text(asked.tolerance) if asked and asked.tolerance is not None else "",
    )


def rows_of(batch: Batch) -> list[Row]:
    """An item does not go by its place, which shifts when the lake loses one of the batch's questions."""
    return [
        _row(task, f"item-{batch.batch_id}-{content_id(task.subject)[:10]}", number)
        for number, task in enumerate(batch.tasks, 1)
    ]
