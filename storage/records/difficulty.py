"""What reports have measured of each question. The `difficulty` view sums it up."""

from datetime import datetime

from msgspec import Struct


class Credit(Struct, frozen=True):
    """The newest row of an evaluation and a question holds."""

    evaluation_id: str
    question_id: str
    examinee: str
    credit: float
    """From 0 to 1, averaged over rotations and repeats."""
    chance: float
    measured_at: datetime
