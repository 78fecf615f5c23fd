"""What a report on pairs holds. `chartmine twins report --json` prints these records as they are."""

from typing import Literal

from msgspec import Struct

from chartmine.evaluation.report.estimates import Rate
from chartmine.evaluation.report.records import Usage
from storage.records.evaluations import Evaluation
from storage.records.variants import Effect


class Attempt(Struct, frozen=True, kw_only=True):
    rotation: int = 0
    repeat: int = 0
    response: str
    right: bool
    read_as: str | None
    """The answer that it gave. None if it gave no one answer."""
    cut_off: bool = False
    fields: dict[str, str] = {}
    """In a twin test, whether each of the five was `right`, `wrong` or `unparsed`."""


class Half(Struct, frozen=True, kw_only=True):
    """One question on one picture, with all its answers."""

    question_id: str
    question: str
    options: tuple[str, ...] = ()
    key: str
    chance: float
    attempts: tuple[Attempt, ...]
    credit: str | None = None
    """Whose figure it is. None for a chart that was drawn from a table."""
    may_share: bool = True
    hidden_key: bool = False


class Pair(Struct, frozen=True, kw_only=True):
    paper_id: str
    """In a twin test, the table."""
    family_id: str
    edit: str
    effect: Effect
    chart_types: tuple[str, ...]
    original: str
    twin: str
    """Both are keys of the result's `halves`."""
    passed: float
    """1 if both halves are right. With rotations or repeats, the share of them in which both are."""


class Slice(Struct, frozen=True):
    by: Literal["effect", "edit", "chart_type"]
    name: str
    followed: Rate


class Result(Struct, frozen=True, kw_only=True):
    """In every rate, `questions` counts the unit that the rate is of: pairs, families or requests."""

    examinee: str
    evaluation: Evaluation | None
    """None for a built-in responder."""
    subject: str
    """The twin test, exam or version."""
    condition: str
    real: bool
    followed: Rate
    """The pairs in which both halves are right."""
    families: Rate
    """The originals that are right together with all their twins."""
    requests: Rate
    originals: Rate
    twins: Rate
    unmoved: Rate
    """Of the pairs whose answer must change and whose original is right, those that got that answer again."""
    untouched: Rate
    """Every question of the evaluation on a real figure as its authors drew it, with or without a twin."""
    slices: tuple[Slice, ...]
    fields: dict[str, Rate]
    unparsed: Rate
    """The requests with no one answer, or in a twin test with any field that could not be read."""
    cut_off: int
    incomplete: int
    """Pairs that are left out, since a half lacks an answer or a judge's grade."""
    unpaired: int
    """Twins that are left out, since their original is not among the questions."""
    usage: Usage
    pairs: tuple[Pair, ...]
    halves: dict[str, Half]


class Transcription(Struct, frozen=True):
    """The OCR pipeline by itself, on the images of one twin test."""

    subject: str
    parts: dict[str, Rate]


class Report(Struct, frozen=True, kw_only=True):
    format_version: int = 1
    results: tuple[Result, ...]
    transcriptions: tuple[Transcription, ...]
