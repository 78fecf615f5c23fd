"""One model in one run. It decides whether a request is answered from the cache, sent, batched or counted."""

from concurrent.futures import Future
from importlib import import_module

from storage.records.failures import Problem, Refusal
from vision_models.access import Access, find_access
from vision_models.batches import DEFERRED, Batches, awaited_keys
from vision_models.books import Books, Ticket
from vision_models.cache import Cache, request_key
from vision_models.dry_run import Tally
from vision_models.line import Line
from vision_models.messages import ModelStopped, Request, Response
from vision_models.pacing import Halt, Pacer
from vision_models.profile import Profile
from vision_models.session import Session
from vision_models.spec import resolve

Answer = Response | Problem


class Endpoint:
    def __init__(self, name: str, session: Session, halt: Halt) -> None:
        self._session = session
        self._spec = spec = resolve(name, session.profiles.get(name, Profile()))
        self.role = spec.role
        self._line: Line | None = None
        self.batches: Batches | None = None
        self.tally = Tally(spec, session.batch)
        if session.budget.limit is not None and spec.price is None:
            raise ModelStopped(
                f'a budget needs the price of {name}: in chartmine.toml, under [models."{name}"], set '
                "price = { input = ..., output = ... } in dollars for a million tokens"
            )
        if session.dry_run:
            self._awaited = awaited_keys(Books(spec, Access(), session.location))
            return
        access = find_access(spec.provider, spec.profile, session.variables)
        provider = import_module(f"vision_models.providers.{spec.provider}").connect(spec, access)
        books, pacer = Books(spec, access, session.location), Pacer(spec, access, halt)
        self._line = Line(provider, books, pacer, session.budget, halt)
        if hasattr(provider, "submit"):
            self.batches = Batches(provider, books, pacer, session.budget)
            self.batches.collect()

    def start(self, request: Request, stage: str | None, paper_id: str | None) -> Answer | Future[Answer]:
        spec, session = self._spec, self._session
        key = request_key(spec.name, spec.profile, request) if request.cached else None
        if key and (found := Cache(session.location).get(key, spec.max_tokens)):
            return found
        try:
            ticket = Ticket(key, session.run_id, stage, paper_id, spec.most_tokens(request))
        except Refusal as refusal:
            return refusal.problem
        if self._line is None:
            return DEFERRED if key in self._awaited else self.tally.add(request, ticket)
        if key and self.batches:
            # A request that is in a job is paid for, so even a run without batches waits for it.
            if problem := self.batches.look_up(key):
                return problem
            if session.batch:
                return self.batches.enqueue(key, request, ticket)
        return self._line.submit(request, ticket)

    def close(self) -> None:
        if self._line:
            self._line.close()
