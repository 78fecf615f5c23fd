"""What `chartmine train` did. Both tables are logs, and a round's first rows hold."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from storage.records.questions import Question


class Share(Struct, frozen=True):
    """Of 1, with its 95% interval."""

    value: float
    low: float
    high: float
    questions: int
    papers: int
    chance: float | None = None


class Round(Struct, frozen=True, kw_only=True):
    training: str
    stage: Literal["base", "seed", "loop"]
    """The model before any training, after its first two epochs, and after a round of labelling."""
    number: int
    """0 for the first two stages."""
    annotator: str
    """A model's name. A round that accepts nothing keeps that of the one before."""
    scorer: str | None = None
    supervisor: str | None = None
    counts: dict[str, int] = {}
    evaluation_id: str
    scores: dict[str, dict[str, Share]]
    """For `all` and each kind of figure: each format, and the `composite`."""
    gain: Share | None = None
    """In the composite over the best earlier stage that was trained, or for `seed` over the base. Paired."""
    agreement: dict[str, dict[str, Share]] = {}
    """The scorer's with computed truth, `with_key` and `with_figure`: on `all`, `right` and `wrong` answers."""
    seconds: float
    logged_at: datetime


class PseudoLabel(Struct, frozen=True, kw_only=True):
    """One reply of the annotator. Even one that is accepted is only trained on, and never joins `questions`."""

    training: str
    number: int
    paper_id: str
    figure_id: str
    kind: str
    reply: str
    question: Question | None = None
    """None if the reply is not in the form. Its checks say what each supervisor found."""
    cause: str | None = None
    """Why it was turned down. None: it was accepted."""
