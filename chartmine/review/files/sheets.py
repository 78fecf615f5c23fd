"""A batch as a spreadsheet. Every cell is text."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from chartmine.review.decisions import REASONS
from chartmine.review.files.mangling import guarded
from chartmine.review.files.rows import TO_FILL, VERDICTS, Row

# In characters. Up to `new_answer`, they fit a laptop's screen.
_WIDTHS = {
    "no": 6,
    "question": 48,
    "options": 30,
    "answer": 20,
    "tolerance": 12,
    "verdict": 15,
    "reason": 17,
    "new_answer": 16,
    "new_question": 36,
    "new_options": 24,
    "new_tolerance": 17,
    "note": 28,
    "figure": 26,
    "item": 24,
    "question_id": 28,
}
_POINTS_A_LINE = 15
_TALLEST_POINTS = 409
HOW_TO = (
    "Find each question's picture by its number on the page that came with the sheet.",
    "Fill in the yellow columns only. A row with no verdict stays undecided.",
    "For a choice, new_answer is an option's text or its letter. Put | or a line break between new_options.",
    "You may sort the rows and add columns. Keep the column `item`.",
)


def _cells(row: Row, between_options: str) -> dict[str, str]:
    return {
        "question": row.question,
        "options": between_options.join(row.lettered),
        "answer": row.answer,
        "tolerance": row.tolerance,
        "figure": f"ALTERED from {row.source}" if row.altered else row.source,
        "item": row.item,
        "question_id": row.task.question.question_id if row.task.question else "",
    }


def as_csv(rows: Sequence[Row]) -> bytes:
    """A row is one line, so that a line's number is the row's. Excel reads UTF-8 only after a byte-order mark."""
    file = io.StringIO()
    # LibreOffice may split at semicolons too, and what follows one in an unquoted cell could run as a formula.
    writer = csv.DictWriter(file, list(_WIDTHS), quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for row in rows:
        writer.writerow(
            {"no": row.number} | {name: guarded(text) for name, text in _cells(row, " | ").items()}
        )
    return file.getvalue().encode("utf-8-sig")


def _height(cells: dict[str, str]) -> int:
    """Excel does not fit rows to wrapped text in a file that it did not write. Wrapping wastes about a tenth."""
    lines = max(
        sum(1 + int(len(line) / (0.9 * _WIDTHS[name])) for line in cells[name].split("\n"))
        for name in ("question", "options", "answer")
    )
    return min(_POINTS_A_LINE * max(lines, 2) + 4, _TALLEST_POINTS)


def _guide(book: Any) -> None:
    sheet, bold = book.add_worksheet("Guide"), book.add_format({"bold": True})
    sheet.set_column(0, 0, 30)
    sections = {"How to": dict.fromkeys(HOW_TO, ""), "Verdicts": VERDICTS}
    sections |= {f"Reasons for {verdict}": reasons for verdict, reasons in REASONS.items()}
    line = 0
    for heading, entries in sections.items():
        sheet.write_string(line, 0, heading, bold)
        for offset, entry in enumerate(entries.items(), 1):
            sheet.write_row(line + offset, 0, entry)
        line += len(entries) + 2


def as_xlsx(rows: Sequence[Row]) -> bytes:
    import xlsxwriter

    file, names = io.BytesIO(), list(_WIDTHS)
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Review")
        # With the format @, what a reviewer types stays as it was typed too.
        look = {"num_format": "@", "text_wrap": True, "valign": "top", "border": 1, "border_color": "#D0D0D0"}
        plain, to_fill = book.add_format(look), book.add_format(look | {"bg_color": "#FFF9DB"})
        counter = book.add_format(look | {"num_format": "0", "align": "left"})
        header = book.add_format(look | {"bold": True, "bg_color": "#E8E8E8"})
        for column, (name, width) in enumerate(_WIDTHS.items()):
            sheet.set_column(column, column, width)
            sheet.write_string(0, column, name, header)
        for row in rows:
            cells = _cells(row, "\n")
            sheet.set_row(row.number, _height(cells))
            sheet.write_number(row.number, 0, row.number, counter)
            for column, name in enumerate(names[1:], 1):
                if cells.get(name):
                    # The library copies a string that looks like rich text into the file unescaped.
                    text = f" {cells[name]}" if cells[name].startswith("<r>") else cells[name]
                    sheet.write_string(row.number, column, text, plain)
                else:
                    sheet.write_blank(row.number, column, None, to_fill if name in TO_FILL else plain)
        reasons = dict.fromkeys(reason for each in REASONS.values() for reason in each)
        for name, words in (("verdict", VERDICTS), ("reason", reasons)):
            choices = {"validate": "list", "source": list(words), "show_error": False}
            sheet.data_validation(1, names.index(name), len(rows), names.index(name), choices)
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, len(rows), len(names) - 1)
        sheet.ignore_errors({"number_stored_as_text": f"A1:Z{len(rows) + 1}"})
        _guide(book)
    return file.getvalue()
