"""What a stage's task leaves in XCom."""

from msgspec import Struct


class StageReport(Struct, frozen=True):
    stage: str
    done: int = 0
    deferred: int = 0
    pruned: int = 0
    problem: str | None = None
    """Why the task must fail. Another try would end the same way."""
