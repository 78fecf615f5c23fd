"""What a report holds. `chartmine report --json` prints these records as they are."""

from datetime import date
from typing import Literal

from msgspec import Struct

from chartmine.evaluation.report.estimates import Difference, Rate
from storage.records.evaluations import Evaluation
from storage.records.questions import Format

Outcome = Literal["right", "wrong", "abstained", "unparsed", "cut_off", "refused", "unscored"]
"""Each answer has one. One that was cut off after it had given the key is right."""
Measure = Literal["total", "composite", "score"]
Scope = Literal["all", "needs_text", "total", "composite"]
"""The last two are all the questions, weighted as that number weighs them."""
Factor = Literal["examinee", "image", "text", "options"]


class Earned(Struct, frozen=True):
    points: float | None
    """None while an answer of this part is missing or unscored."""
    out_of: int


class Totals(Struct, frozen=True, kw_only=True):
    composite: float | None
    """Of 100. With `total`, None while `undefined` gives a reason."""
    composite_rate: Rate
    """The same as a share, with its interval."""
    total: float | None
    """An exam's points. None for a whole version."""
    total_rate: Rate
    out_of: int | None
    parts: dict[Format, Earned]
    """Empty for a whole version."""
    undefined: str | None


class OfKind(Struct, frozen=True, kw_only=True):
    """A row of SCI-CQA's Table 2 (flowcharts) or Table 3 (data charts)."""

    kind: str
    composite: float | None
    composite_rate: Rate
    formats: dict[Format, Rate]
    skills: dict[str, dict[Format, Rate]]
    open_with_text: Rate
    """Its Table 6: the open questions that need text, against the full key whether the text was shown or not."""


class Slice(Struct, frozen=True):
    by: str
    name: str
    score: Rate


class WithheldText(Struct, frozen=True):
    abstained: Rate
    """On the questions that need text which was not shown. That is right, and is what the score counts."""
    full_key: Rate
    """On the same questions."""
    all_full_key: Rate
    """On all the questions: the score if those abstentions earned nothing."""


class Position(Struct, frozen=True, kw_only=True):
    letter: str
    picked: Rate
    """Of the answers that pick an option. Its `chance` is the share of keys that stood here."""
    excess: Difference
    """Over that share."""
    score: Rate
    """When the key stands here."""


class Consistency(Struct, frozen=True, kw_only=True):
    over: Literal["rotations", "repeats"]
    same: Rate
    """The questions that got one answer every time. An unparsed answer agrees with none."""
    always_right: Rate


class FreeAnswers(Struct, frozen=True, kw_only=True):
    errors: dict[str, Rate]
    """The share of wrong free answers in each class."""
    numbers: int
    median_relative_error: float | None
    ranges: dict[str, Rate]
    """The mean of each measure of overlap."""


class Usage(Struct, frozen=True, kw_only=True):
    """A sum is None unless every answer has its part."""

    cost: float | None
    """US dollars."""
    cost_per_1000: float | None
    input_tokens: int | None
    output_tokens: int | None
    timed: int
    """How many answers the seconds are of."""
    median_seconds: float | None
    p95_seconds: float | None


class Response(Struct, frozen=True, kw_only=True):
    response: str
    outcome: Outcome
    read_as: str | None
    key: str
    """What it was held against: not the question's own key where text was withheld."""
    options: tuple[str, ...]
    rotation: int
    repeat: int
    points: float | None
    judge: str | None
    error: str | None


class Miss(Struct, frozen=True, kw_only=True):
    question_id: str
    answers: int
    """How often it was answered. Only the responses that were not right are listed."""
    responses: tuple[Response, ...]


class Missed(Struct, frozen=True, kw_only=True):
    """A question that someone missed."""

    question: str
    format: Format
    options: tuple[str, ...]
    key: str
    tolerance: float | None
    hidden_key: bool
    """The version keeps this key from the public."""
    category: str
    origin: str
    review_state: str
    image_path: str | None
    """From the lake's root."""
    altered: bool
    figure_number: str
    caption: str | None
    paper_id: str
    title: str | None
    authors: tuple[str, ...]
    license: str | None


class Result(Struct, frozen=True, kw_only=True):
    evaluation: Evaluation
    board: int
    """Evaluations on one board had the same questions in the same condition."""
    rank: int | None = None
    """On its board. None while it is incomplete."""
    ranked_by: Measure | None = None
    cutoff: date | None
    answers: int
    unanswered: int
    outcomes: dict[Outcome, int]
    judges: tuple[str, ...]
    totals: Totals
    score: Rate
    """The mean credit of a question: 1 or 0, or a judge's points over 5."""
    formats: dict[Format, Rate]
    kinds: tuple[OfKind, ...]
    unparsed: Rate
    """Without those that were cut off or refused."""
    cut_off: Rate
    """Every answer that reached the token limit, also one that was right by then."""
    slices: tuple[Slice, ...]
    withheld_text: WithheldText | None
    positions: tuple[Position, ...]
    consistency: tuple[Consistency, ...]
    free_answers: FreeAnswers
    usage: Usage
    misses: tuple[Miss, ...]
    warnings: tuple[str, ...]


class Comparison(Struct, frozen=True, kw_only=True):
    """Two evaluations that differ in one thing, on the questions that have a score in both."""

    factor: Factor
    on: Scope = "all"
    first: str
    second: str
    """Both are evaluations' ids."""
    first_score: Rate
    second_score: Rate
    difference: Difference
    """The first less the second."""
    better: int
    worse: int
    """How many questions the first did better on, and worse."""


class Report(Struct, frozen=True, kw_only=True):
    format_version: int = 1
    against: str | None
    """The version whose keys were used in place of the evaluations' own."""
    results: tuple[Result, ...]
    """By board, then rank."""
    comparisons: tuple[Comparison, ...]
    questions: dict[str, Missed]
