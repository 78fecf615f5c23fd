"""What is kept of each answer: its text in the cache, and its tokens and cost in the `calls` table."""

from datetime import UTC, datetime

import msgspec
from msgspec import Struct

from storage.files import Journal, Location
from storage.records.work import Call
from vision_models.access import Access
from vision_models.cache import Cache
from vision_models.messages import Response
from vision_models.spec import Spec, Tokens


class Ticket(Struct, frozen=True):
    """A request without its contents: enough to file its answer, even in a later run."""

    key: str | None
    """In the cache. None: it is not kept."""
    run_id: str
    stage: str | None
    paper_id: str | None
    most: Tokens


class Books(Struct, frozen=True):
    spec: Spec
    access: Access
    location: Location

    def enter(self, call_id: str, ticket: Ticket, response: Response, *, batch: bool = False) -> Response:
        """Entering a call twice counts it once."""
        counted = Tokens(response.input_tokens, response.output_tokens)
        # A server that reports no usage must not slip past the budget.
        billed = counted if counted.input or response.finish == "refused" else ticket.most
        response = msgspec.structs.replace(
            response, text=self.access.scrub(response.text), cost=self.spec.cost(billed, batch=batch)
        )
        if ticket.key:
            Cache(self.location).put(ticket.key, response, ticket.most.output)
        Journal(self.location).add(
            Call(
                call_id=call_id,
                run_id=ticket.run_id,
                model=self.spec.name,
                stage=ticket.stage,
                paper_id=ticket.paper_id,
                request_key=ticket.key,
                finish=response.finish,
                input_tokens=response.input_tokens,
                output_tokens=response.output_tokens,
                cost=response.cost,
                seconds=response.seconds,
                batch=batch,
                finished_at=datetime.now(UTC),
            )
        )
        return response
