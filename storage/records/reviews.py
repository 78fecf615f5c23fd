"""What people decided. Both tables are logs: a change of mind is a new row."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from storage.records.figures import ChartType, Kind
from storage.records.questions import Question

Verdict = Literal[
    "accept", "reject", "edit", "write", "reject_figure", "reject_reading", "correct", "undo", "skip"
]
"""The first four are on a question, the next three on a figure, and `undo` only takes back what it supersedes.

A `skip` decides nothing. It is stored only for the sake of its `response`.
"""
Purpose = Literal["review", "spot_check", "adjudication", "check"]
"""An adjudication outranks the others. A check shows a key made wrong on purpose, and judges the reviewer."""

REVIEWER = "reviewer"
"""The `origin` of a question that a person wrote or edited."""


class Edit(Struct, frozen=True, omit_defaults=True):
    question: Question | None = None
    """What `edit` or `write` made. It is in the decision's own row, so neither can land without the other."""
    kind: Kind | None = None
    """What `correct` sets, with the types."""
    chart_types: tuple[ChartType, ...] | None = None


class Review(Struct, frozen=True, kw_only=True):
    review_id: str
    """A row that is appended twice counts once."""
    question_id: str | None
    """For `edit` the question replaced, for `write` the new one, and None for a decision on a figure."""
    figure_id: str
    reviewer: str
    verdict: Verdict
    reason: str | None = None
    """A short fixed word."""
    note: str | None = None
    edit: Edit | None = None
    supersedes: str | None = None
    purpose: Purpose = "review"
    response: str | None = None
    """The reviewer's own answer, given before the key was shown."""
    batch_id: str | None = None
    seconds: float | None = None
    decided_at: datetime


class Ruling(Struct, frozen=True):
    """A lead's decision on a reviewer, a template or a paper. The newest on each holds."""

    ruling: Literal["void_reviewer", "accept_template", "withdraw_paper"]
    subject: str
    in_force: bool
    """False takes it back."""
    note: str | None
    decided_at: datetime


class Lease(Struct, frozen=True, kw_only=True):
    """A batch that is out with a reviewer. Its newest row holds."""

    batch_id: str
    reviewer: str
    desk: str | None
    """Which machine's app handed it out. None: it was pulled as a file."""
    subjects: tuple[str, ...]
    """Questions, and figures whose kind is asked for. None are left once it is given back."""
    purposes: tuple[Purpose, ...]
    """One for each subject."""
    expires_at: datetime
    logged_at: datetime


class SpotCheck(Struct, frozen=True):
    """A random sample of a template's questions. The newest for each template holds."""

    template: str
    question_ids: tuple[str, ...]
    population: int
    """How many it was drawn from."""
    drawn_at: datetime
