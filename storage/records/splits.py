"""Which split each exported figure is in. The table is a log, and a figure's first row holds."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

Split = Literal["train", "validation", "test"]


class Placement(Struct, frozen=True):
    split_set: str
    """Versions of one set agree on every paper's split."""
    paper_id: str
    figure_id: str
    split: Split
    placed_at: datetime
