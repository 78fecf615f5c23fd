"""What a run would send, counted instead of sent."""

import threading

from msgspec import Struct

from storage.records.failures import Cause, Problem
from vision_models.books import Ticket
from vision_models.messages import Request
from vision_models.spec import Spec, Tokens


class Estimate(Struct, frozen=True):
    """The requests of one stage to one model that the cache cannot answer."""

    model: str
    stage: str | None
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    """US dollars. None: the model has no known price."""
    most_cost: float | None
    """If every answer ran to the token limit."""


def _total(parts: list[Tokens]) -> Tokens:
    return Tokens(sum(part.input for part in parts), sum(part.output for part in parts))


class Tally:
    def __init__(self, spec: Spec, batch: bool) -> None:
        self._spec, self._batch = spec, batch
        self._lock = threading.Lock()
        self._calls: dict[object, tuple[Ticket, Tokens]] = {}

    def add(self, request: Request, ticket: Ticket) -> Problem:
        likely = self._spec.likely_tokens(request)
        with self._lock:
            self._calls[ticket.key or object()] = ticket, likely
        return Problem(Cause.DEFERRED, "a dry run sends nothing")

    def estimates(self) -> list[Estimate]:
        found = []
        for stage in dict.fromkeys(ticket.stage for ticket, _ in self._calls.values()):
            calls = [call for call in self._calls.values() if call[0].stage == stage]
            likely, most = (
                _total([tokens for _, tokens in calls]),
                _total([ticket.most for ticket, _ in calls]),
            )
            cost, most_cost = (self._spec.cost(tokens, batch=self._batch) for tokens in (likely, most))
            found.append(
                Estimate(self._spec.name, stage, len(calls), likely.input, likely.output, cost, most_cost)
            )
        return found
