"""Putting an evaluation's open trials to its model.

An answer is in the lake's cache from the moment that it arrives, under a name of its own trial. So a run that
is killed before it has moved its answers to their table finds them again, and pays for none twice.
"""

import random
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

import msgspec
from msgspec import structs

from chartmine.evaluation.running.questions import Askable
from chartmine.evaluation.running.register import Examinee, answered_slots
from chartmine.evaluation.running.trials import Slot, Trial, trials
from qa_generation.answers.putting import Instructions
from storage.lake import Lake
from storage.records.evaluations import Answer, Evaluation
from storage.records.failures import Cause, Problem
from storage.records.ids import content_id
from vision_models import Models, Request, Response
from vision_models.spec import Spec

STAGE = "eval"
"""In the `calls` table."""
# A commit takes a twentieth of a second and leaves a shard, so answers are gathered first.
_STORE_SECONDS, _STORE_ANSWERS = 30, 5000
# Requests for each call in flight that are ready behind it, each with its image in memory.
_READY_EACH = 2
# Bytes of images and text that wait for a batch job before it is sent.
_QUEUED_BYTES = 400_000_000


def model_examinee(spec: Spec, instructions: Instructions) -> Examinee:
    """Only what can change an answer makes another evaluation: a price or a rate limit does not."""
    profile = structs.replace(spec.profile, id=spec.id, max_tokens=spec.max_tokens, price=spec.price)
    identity = (profile.voice, spec.max_tokens, instructions)
    return Examinee("model", spec.name, identity, msgspec.to_builtins(profile), profile.cutoff)


class Sitting:
    """One run's work on one evaluation."""

    def __init__(
        self,
        lake: Lake,
        evaluation: Evaluation,
        questions: Askable,
        spec: Spec,
        *,
        keep: bool,
        shuffle: int | None = None,
    ) -> None:
        """Without `keep`, as in a dry run, nothing is written."""
        self.evaluation, self._keep, self._shuffle = evaluation, keep, shuffle
        self._lake, self._questions, self._spec = lake, questions, spec
        self._instructions = questions.instructions
        self.answered: set[Slot] = answered_slots(lake, evaluation)
        self.earlier = len(self.answered)
        self.failed: dict[Slot, Problem] = {}
        self.deferred = 0
        """Trials that wait for a batch job, or that a dry run counted."""
        self._flying: dict[Future[Response | Problem], Trial] = {}
        self._unstored: list[Answer] = []
        self._stored_at = time.monotonic()

    @property
    def left(self) -> int:
        return self.evaluation.expected - len(self.answered)

    def _open_trials(self) -> Iterator[Trial]:
        condition, repeats = self.evaluation.condition, self.evaluation.repeats
        every: Iterable[Trial] = (
            trial for row in self._questions.rows(images=True) for trial in trials(row, condition, repeats)
        )
        if self._shuffle is not None:
            every = list(every)
            random.Random(content_id(self._shuffle, condition)).shuffle(every)
        return (trial for trial in every if trial.slot not in self.answered and trial.slot not in self.failed)

    def _request(self, trial: Trial) -> Request:
        """Conditions that put a question alike share its first answer. A repeat is shared with nothing."""
        own = self.evaluation.evaluation_id if trial.repeat else None
        sample = content_id(trial.slot, self._spec.max_tokens, own)
        return structs.replace(trial.request(self._instructions), sample=sample)

    def _note(self, trial: Trial, outcome: Response | Problem) -> None:
        if isinstance(outcome, Response):
            counted = bool(outcome.input_tokens or outcome.output_tokens)
            answer = trial.answered(
                self.evaluation.evaluation_id,
                outcome.text,
                finish=outcome.finish,
                input_tokens=outcome.input_tokens if counted else None,
                output_tokens=outcome.output_tokens if counted else None,
                cost=outcome.cost,
                seconds=outcome.seconds or None,
            )
            self._unstored.append(answer)
            self.answered.add(trial.slot)
        elif outcome.cause == Cause.DEFERRED:
            self.deferred += 1
        else:
            self.failed[trial.slot] = outcome

    def _store(self) -> None:
        if self._unstored and self._keep:
            self._lake.append(self._unstored)
        self._unstored, self._stored_at = [], time.monotonic()

    def _land(self, most_flying: int, progress: Callable[[int], object]) -> None:
        while len(self._flying) > most_flying:
            for future in wait(self._flying, return_when=FIRST_COMPLETED).done:
                self._note(self._flying.pop(future), future.result())
            progress(len(self.answered) + len(self.failed))
            if len(self._unstored) >= _STORE_ANSWERS or time.monotonic() - self._stored_at >= _STORE_SECONDS:
                self._store()

    def ask(self, models: Models, progress: Callable[[int], object]) -> None:
        """One pass over the open trials. `progress` is told how many are settled. Raises `ModelStopped`."""
        queued = 0
        for trial in self._open_trials():
            request = self._request(trial)
            future = models.about(STAGE, trial.question.paper_id).start(self._spec.name, request)
            self._flying[future] = trial
            queued += len(request.text) + sum(map(len, request.images))
            self._land(self._spec.profile.concurrency * _READY_EACH, progress)
            if models.session.batch and queued >= _QUEUED_BYTES:
                models.run_batches(0)
                queued = 0
        self._land(0, progress)
        self._store()

    def close(self) -> None:
        """After the models are closed, so that the calls which were in flight at a stop have ended."""
        for future, trial in self._flying.items():
            if future.done() and not future.exception():
                self._note(trial, future.result())
        self._flying = {}
        self._store()
