"""The record of work done: units, which let a rerun skip it, and runs."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

Finish = Literal["done", "truncated", "refused"]


class Unit(Struct, frozen=True):
    """One finished attempt at one paper's stage. It is committed after its rows, and makes them visible."""

    paper_id: str
    stage: str
    key: str
    """Hash of the stage's inputs, version and settings."""
    generation: int
    """One more than that of the attempt it replaces. It orders attempts without trusting any clock."""
    output_hash: str
    """Hash of its rows. Later stages are keyed by it, so they are skipped when a redo changes nothing."""
    failed: bool
    """The stage could do nothing for the paper."""
    troubled: bool
    """It recorded at least one failure."""
    waiting_for: tuple[str, ...]
    """Programs or models that were missing. The unit is redone once one of them is there."""
    origin: str
    """Where the source was, which tells an edited paper from another paper of the same name."""
    finished_at: datetime


class Run(Struct, frozen=True):
    run_id: str
    command: str
    started_at: datetime
    seconds: float
    settings: dict[str, Any]
    versions: dict[str, str]
    counts: dict[str, int]
    spend: float = 0.0
    """US dollars paid to hosted models."""
