"""The record of work done: units, which let a rerun skip it, runs, and calls to models."""

from datetime import UTC, datetime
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
    stopped: str | None = None
    """Why it ended early."""
    notes: tuple[str, ...] = ()
    """What a crawl's finders had to leave out."""

    @classmethod
    def ending_now(
        cls,
        run_id: str,
        command: str,
        started_at: datetime,
        settings: dict[str, Any],
        counts: dict[str, int],
        stopped: str | None = None,
        *,
        notes: tuple[str, ...] = (),
        packages: tuple[str, ...] = (),
    ) -> "Run":
        """It records the versions of chartmine and of `packages`."""
        # Every command imports this module as it starts.
        from importlib.metadata import version

        seconds = round((datetime.now(UTC) - started_at).total_seconds(), 3)
        versions = {name: version(name) for name in ("chartmine", *packages)}
        return cls(run_id, command, started_at, seconds, settings, versions, counts, stopped, notes)


class Call(Struct, frozen=True):
    """One answer that a model gave. An answer from the cache is not a call."""

    call_id: str
    run_id: str
    """The run that sent the request, which for a batch may not be the one that collected the answer."""
    model: str
    stage: str | None
    paper_id: str | None
    request_key: str | None
    """The answer's name in the cache."""
    finish: Finish
    input_tokens: int
    output_tokens: int
    cost: float | None
    """US dollars. None: the model has no known price."""
    seconds: float
    batch: bool
    finished_at: datetime
