"""What goes into the desk and comes out of it."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from storage.records.figures import ChartType, Kind
from storage.records.questions import Category, Format, Question, Skill
from storage.records.reviews import Purpose, Verdict


class Refused(Exception):
    """A request that the desk does not take. The message is one line, for the reviewer."""


class NotAllowed(Refused):
    """The reviewer is no lead, or was voided."""


class Gone(Refused):
    """The item is not, or no longer, this reviewer's. The next one can be asked for."""


class Card(Struct, frozen=True, kw_only=True):
    """A figure, and the paper that it is from."""

    figure_id: str
    paper_id: str
    number: str
    caption: str
    context: tuple[str, ...] = ()
    image_path: str
    kind: Kind | None = None
    chart_types: tuple[str, ...] = ()
    unsure: bool = False
    title: str | None = None
    license: str | None = None


class Vote(Struct, frozen=True):
    """One reviewer's side of a dispute."""

    reviewer: str
    verdict: Verdict
    reason: str | None = None
    note: str | None = None
    made: Question | None = None


class Task(Struct, frozen=True, kw_only=True):
    """One thing to decide. Its purpose is never for the reviewer's eyes."""

    figure: Card
    question: Question | None
    """As it is shown, so for a check with the wrong key. None: only the figure's kind is asked for."""
    purpose: Purpose = "review"
    doubts: tuple[str, ...] = ()
    """Why it comes early, as keys of `DOUBTS`."""
    votes: tuple[Vote, ...] = ()

    @property
    def subject(self) -> str:
        return self.question.question_id if self.question else self.figure.figure_id


class Draft(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A reviewer's wording. In an edit, what is None stays as it was."""

    question: str | None = None
    answer: str | None = None
    options: tuple[str, ...] | None = None
    format: Format | None = None
    """A new question with none is `choice` if it has options, `true_false` if so answered, else `open`."""
    tolerance: float | None = None
    needs: Literal["image", "image_and_text"] | None = None
    skill: Skill | None = None
    category: Category | None = None


class Decision(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    verdict: Literal["accept", "reject", "edit", "write", "reject_figure", "reject_reading", "correct"]
    """Where there is no question, `accept` confirms the figure's kind and types."""
    reason: str | None = None
    """A key of `REASONS[verdict]`. `reject` needs one."""
    note: str | None = None
    draft: Draft | None = None
    """For `edit` and `write`."""
    kind: Kind | None = None
    """For `correct`, with the types. What is None stays as it was."""
    chart_types: tuple[ChartType, ...] | None = None
    seconds: float | None = None


class Item(Struct, frozen=True, kw_only=True):
    """A task as its reviewer may see it. All of it is safe to send to them."""

    item_id: str
    figure: Card
    question: Question | None
    """Its `image_path` is the picture to show, which for a twin is not the figure's."""
    doubts: tuple[str, ...] = ()
    votes: tuple[Vote, ...] = ()
    """Only in an adjudication."""
    hidden: bool = False
    """The key, and what would give it away, is blank until `Desk.answer` is called."""
    response: str | None = None
    response_matches: bool | None = None
    place: int = 1
    """Its place among the `of` items on this figure, from 1."""
    of: int = 1


class Past(Struct, frozen=True, kw_only=True):
    """One of a reviewer's own decisions. Deciding on its item again replaces it."""

    review_id: str
    verdict: Verdict
    reason: str | None
    note: str | None
    made: Question | None
    """The question that an edit or a `write` made."""
    decided_at: datetime
    item: Item


class Progress(Struct, frozen=True, kw_only=True):
    mine: int
    """This reviewer's decisions that stand."""
    batch_done: int
    batch_size: int
    done: int
    """Everyone's decisions that stand."""
    left: int
    """Decisions that the queue still wants, from anyone."""
    disputed: int
    lead: bool = False
    trouble: str | None = None
    """Why the lake cannot be written or read just now. Decisions are kept on this machine meanwhile."""


class Batch(Struct, frozen=True):
    """Tasks that are out as a file."""

    batch_id: str
    reviewer: str
    expires_at: datetime
    tasks: tuple[Task, ...]
