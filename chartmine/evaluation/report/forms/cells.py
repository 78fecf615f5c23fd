"""What the tables of a report are made of, and how its numbers and names are written."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from msgspec import Struct, structs

from chartmine.evaluation.report.estimates import Difference, Rate
from chartmine.evaluation.report.records import Report
from storage.records.evaluations import Condition, Evaluation

UNDEFINED = "undefined"
NOT_KNOWN = "-"
MEASURES = {"total": "exam total", "composite": "composite", "score": "score"}
_WORDS = {
    "needed": "",
    "none": "no text",
    "caption": "caption",
    "context": "context",
    "both": "caption and context",
}
LONGEST_NAME = 60


class Who(Struct, frozen=True):
    """An evaluation, as a reader tells it from the others."""

    name: str
    condition: str
    colour: int
    """The same for all of an examinee's evaluations."""
    blind: bool
    place: int
    """In the report's results."""

    def __str__(self) -> str:
        return f"{self.name} ({self.condition})" if self.condition else self.name


class Points(Struct, frozen=True):
    """A rate that is shown on another scale than per cent."""

    rate: Rate
    out_of: int


Cell = str | Who | Rate | Points


class Table(Struct, frozen=True):
    head: tuple[Cell, ...]
    rows: list[tuple[Cell, ...]]
    """A row of one cell is a heading for those below it."""
    denominators: bool = True
    """False where they have columns of their own."""
    labels: int = 1
    """How many of the first columns say what a row is. A table that is too wide repeats them."""


class Section(Struct, frozen=True):
    name: str
    title: str
    lead: str
    tables: list[Table]
    notes: tuple[str, ...] = ()


def filled(sections: Iterable[Section]) -> Iterator[Section]:
    """Without the tables that have no rows, and the sections that then have no table."""
    for one in sections:
        if tables := [table for table in one.tables if table.rows]:
            yield structs.replace(one, tables=tables)


def clipped(text: str, most: int) -> str:
    """The end is kept too, since a response's answer is often there."""
    return text if len(text) <= most else f"{text[: most * 2 // 3]} […] {text[-(most // 3) :]}"


def spaced(name: str) -> str:
    return "true/false" if name == "true_false" else name.replace("_", " ")


def condition_text(condition: Condition) -> str:
    parts = (
        "image" if condition.image else "no image",
        _WORDS[condition.text],
        "" if condition.options else "no options",
        "rotated" if condition.rotate else "",
    )
    return ", ".join(filter(None, parts))


def short_model(name: str) -> str:
    return name.rpartition("/")[2] or name


def subject(evaluation: Evaluation) -> str:
    if evaluation.exam:
        return evaluation.exam if "exam" in evaluation.exam else f"exam {evaluation.exam}"
    split = f", {evaluation.split} split" if evaluation.split else ""
    return f"version {PurePosixPath(evaluation.version).name}{split}"


def names(report: Report) -> dict[str, Who]:
    """By evaluation id. A model goes by the last part of its name, unless that would mix two evaluations up."""
    evaluations = [result.evaluation for result in report.results]
    short = [(short_model(one.examinee), condition_text(one.condition)) for one in evaluations]
    uses, examinees = Counter(short), list(dict.fromkeys(one.examinee for one in evaluations))
    return {
        one.evaluation_id: Who(
            clipped(label[0] if uses[label] == 1 else one.name, LONGEST_NAME),
            label[1],
            examinees.index(one.examinee),
            not one.condition.image,
            place,
        )
        for place, (one, label) in enumerate(zip(evaluations, short, strict=True))
    }


def number(share: float | None, scale: int = 100, *, signed: bool = False) -> str:
    if share is None:
        return UNDEFINED
    digits = 1 if scale >= 10 else 2
    # Adding 0 takes the sign off a negative zero.
    value = round(share * scale, digits) + 0.0
    return f"{value:{'+' if signed and value else ''}.{digits}f}"


def value_text(rate: Rate, scale: int = 100) -> str:
    return number(rate.value, scale, signed=isinstance(rate, Difference))


def interval_text(rate: Rate, scale: int = 100) -> str:
    """A star marks a worst-case interval."""
    low, high = (number(end, scale, signed=isinstance(rate, Difference)) for end in (rate.low, rate.high))
    return f"{low} to {high}{'' if rate.basis == 'bootstrap' else '*'}"


def rate_text(rate: Rate, scale: int = 100) -> str:
    return UNDEFINED if rate.value is None else f"{value_text(rate, scale)} ({interval_text(rate, scale)})"


def gap_text(gap: Difference) -> str:
    return f"{value_text(gap)} percentage points, interval {interval_text(gap)}"


def against_chance(rate: Rate) -> str:
    assert rate.low is not None and rate.high is not None and rate.chance is not None
    return "above" if rate.low > rate.chance else "below" if rate.high < rate.chance else "not clear of"


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
