"""A report as plain text."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from chartmine.evaluation.report.estimates import FEW_PAPERS, Rate
from chartmine.evaluation.report.forms.cells import (
    Cell,
    Points,
    Section,
    Table,
    Who,
    clipped,
    names,
    rate_text,
    spaced,
)
from chartmine.evaluation.report.forms.findings import findings
from chartmine.evaluation.report.forms.misses import missed
from chartmine.evaluation.report.forms.sections import sections
from chartmine.evaluation.report.records import Report

_PROSE_WIDTH = 110
_GAP = "  "
_LONGEST_TEXT = 200
_LEGEND = (
    "Brackets hold 95% intervals, bootstrapped by paper, and n counts questions. * marks a worst case, in which "
    f"each paper is one observation: there are under {FEW_PAPERS} papers, or every question scored the same."
)


def printable(text: str) -> str:
    """On one line, with nothing that a terminal would obey."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _cell(cell: Cell, denominators: bool) -> str:
    if isinstance(cell, Points):
        shown = rate_text(cell.rate, cell.out_of)
        if denominators and cell.rate.questions:
            return f"{shown} of {cell.out_of} n={cell.rate.questions:,}"
        return shown
    if isinstance(cell, Rate):
        return rate_text(cell) + (f" n={cell.questions:,}" if denominators and cell.questions else "")
    return printable(str(cell))


def _blocks(widths: Sequence[int], labels: int, room: int) -> list[list[int]]:
    """The columns in as few blocks as fit, of even size. Each block starts with the labels."""
    values = list(range(labels, len(widths)))
    blocks = []
    for size in (math.ceil(len(values) / count) for count in range(1, len(values) + 1)):
        blocks = [[*range(labels), *values[start : start + size]] for start in range(0, len(values), size)]
        if all(sum(widths[at] + len(_GAP) for at in block) - len(_GAP) <= room for block in blocks):
            break
    return blocks


def _table(table: Table, width: int) -> Iterator[str]:
    head = [[printable(cell.name) if isinstance(cell, Who) else str(cell) for cell in table.head]]
    if any(isinstance(cell, Who) for cell in table.head):
        head.append([cell.condition if isinstance(cell, Who) else "" for cell in table.head])
    rows = head + [[_cell(cell, table.denominators) for cell in row] for row in table.rows]
    widths = [max(map(len, column)) for column in zip(*(row for row in rows if len(row) > 1), strict=True)]
    indent = _GAP if any(len(row) == 1 for row in rows) else ""
    for block in _blocks(widths, table.labels, width - len(indent)):
        yield ""
        for row in rows:
            cells = (row[at].ljust(widths[at]) for at in block)
            yield row[0] if len(row) == 1 else (indent + _GAP.join(cells)).rstrip()


def _misses(report: Report, most: int) -> Iterator[str]:
    every, who = missed(report), names(report)
    if not (shown := every[:most]):
        return
    yield from ("", f"MISSES: {len(shown):,} of {len(every):,} questions. --json and --html have more.")
    for one in shown:
        question = report.questions[one.question_id]
        lines = [
            f"{question.paper_id}, figure {question.figure_number}: {question.image_path or 'no image'}",
            f"  {clipped(question.question, _LONGEST_TEXT)}",
            f"  key: {clipped(question.key, _LONGEST_TEXT)}",
        ]
        for evaluation_id, miss in one.misses.items():
            said = miss.responses[0]
            read = f", read as {clipped(said.read_as, _LONGEST_TEXT)}" if said.read_as else ""
            key = "" if said.key == question.key else f", against {said.key}"
            response = clipped(said.response, _LONGEST_TEXT)
            lines.append(f'  {who[evaluation_id]}: "{response}" ({spaced(said.outcome)}{read}{key})')
        yield from ("", *map(printable, lines))


def laid_out(first: Iterable[str], body: Iterable[Section], legend: str, width: int) -> str:
    """Any report: its findings, its sections and how to read them."""

    def wrapped(text: str) -> str:
        return textwrap.fill(printable(text), min(width, _PROSE_WIDTH))

    lines = [wrapped(line) for line in first]
    for section in body:
        lines += ["", section.title.upper(), wrapped(section.lead)]
        for table in section.tables:
            lines += _table(table, width)
        lines += ["", *map(wrapped, section.notes)] if section.notes else []
    return "\n".join([*lines, "", wrapped(legend)]).lstrip("\n")


def as_text(report: Report, misses: int, width: int) -> str:
    keys = [f"The keys are those of version {report.against}."] if report.against else []
    body = laid_out([*findings(report), *keys], sections(report), _LEGEND, width)
    return "\n".join([body, *_misses(report, misses)])
