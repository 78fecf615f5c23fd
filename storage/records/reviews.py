"""What people decided. Both tables are logs: a change of mind is a new row."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from storage.records.figures import ChartType, Kind
from storage.records.questions import Question

Verdict = Literal["accept", "reject", "edit", "write", "reject_figure", "reject_reading", "correct", "undo"]
"""The first four are on a question, the next three on a figure, and `undo` only takes back what it supersedes."""
Purpose = Literal["review", "spot_check", "adjudication", "check"]
"""An adjudication outranks the others. A check shows a key made wrong on purpose, and judges the reviewer."""
ReviewState = Literal["reviewed", "spot_checked", "unreviewed", "disputed", "rejected", "replaced"]
"""Only the first three can be exported."""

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
