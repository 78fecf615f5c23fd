"""One invocation of `eval`: some models, in some conditions, on some questions and one budget."""

import os
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from datetime import UTC, datetime
from itertools import product
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct

from chartmine.errors import UsageError
from chartmine.evaluation.running.asking import Sitting, model_examinee
from chartmine.evaluation.running.questions import Askable
from chartmine.evaluation.running.register import enrol, outline
from chartmine.settings import Settings
from storage.files import LakeError
from storage.lake import Lake
from storage.records.evaluations import Answer, Condition, Evaluation
from storage.records.work import Call, Run
from vision_models import Budget, Estimate, Models, ModelStopped, Profile, Session
from vision_models.spec import resolve

Watch = Callable[[Evaluation, int], AbstractContextManager[Callable[[int], object]]]
"""Is given an evaluation and how many answers it has. What it gives is told the number as it grows."""


class Order(Struct, frozen=True, kw_only=True):
    models: tuple[str, ...]
    conditions: tuple[Condition, ...] = (Condition(),)
    repeats: int = 1
    name: str | None = None
    dry_run: bool = False
    shuffle: int | None = None
    """The seed of an order for each condition's trials, which holds all images in memory. None: as they come."""


class Progress(Struct, frozen=True):
    evaluation: Evaluation
    answered: int
    new: int
    """Of those, in this run."""
    waiting: int
    """For batch jobs. In a dry run, all that would be asked."""
    failed: dict[str, int]
    """Calls that brought no answer, by their message."""


class Outcome(Struct, frozen=True):
    progress: list[Progress]
    estimates: list[Estimate] | None
    """Of a dry run."""
    stopped: str | None


def _unwatched(evaluation: Evaluation, answered: int) -> AbstractContextManager[Callable[[int], object]]:
    return nullcontext(lambda settled: None)


@contextmanager
def _alone(lake: Lake, evaluation: Evaluation) -> Iterator[None]:
    """Two runs of one evaluation would both pay for each answer. An object store has no locks."""
    if lake.location.remote:
        yield
        return
    lock = FileLock(Path(lake.url, "locks", evaluation.evaluation_id), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise LakeError(f"another run is working on {evaluation.name}") from None
    try:
        yield
    finally:
        lock.release()


def _sittings(
    lake: Lake, sets: Sequence[Askable], order: Order, settings: Settings, held: ExitStack
) -> list[Sitting]:
    if order.name and len(order.models) * len(order.conditions) * len(sets) > 1:
        raise UsageError("--name names one evaluation, so it takes one model and one condition")
    sittings: list[Sitting] = []
    for model, questions in product(dict.fromkeys(order.models), sets):
        spec = resolve(model, settings.models.get(model, Profile()))
        examinee = model_examinee(spec, questions.instructions)
        for condition in dict.fromkeys(order.conditions):
            beside = [sitting.evaluation for sitting in sittings]
            evaluation = outline(
                lake, examinee, questions, condition, repeats=order.repeats, name=order.name, beside=beside
            )
            if not evaluation.expected:
                raise UsageError(f"no question of {questions.name} makes sense without its options")
            if not order.dry_run:
                held.enter_context(_alone(lake, evaluation))
            sittings.append(
                Sitting(lake, evaluation, questions, spec, keep=not order.dry_run, shuffle=order.shuffle)
            )
    return sittings


def _ask_all(sittings: Sequence[Sitting], models: Models, batch_wait: float, watch: Watch) -> None:
    """Every evaluation's requests join the batch jobs before any is waited for."""
    patience = batch_wait
    while True:
        for sitting in sittings:
            sitting.deferred = 0
            if sitting.left > len(sitting.failed):
                with watch(sitting.evaluation, len(sitting.answered)) as progress:
                    sitting.ask(models, progress)
        if models.session.dry_run or not any(sitting.deferred for sitting in sittings):
            return
        began = time.monotonic()
        if not models.run_batches(patience):
            return
        patience -= time.monotonic() - began


def _progress(sitting: Sitting) -> Progress:
    failed = Counter(problem.message for problem in sitting.failed.values())
    answered = len(sitting.answered)
    return Progress(
        sitting.evaluation, answered, answered - sitting.earlier, sitting.deferred, dict(failed.most_common())
    )


def _log(lake: Lake, settings: Settings, run_id: str, started_at: datetime, outcome: Outcome) -> None:
    counts = {
        "answers": sum(one.new for one in outcome.progress),
        "failed": sum(sum(one.failed.values()) for one in outcome.progress),
    }
    lake.file_calls()
    lake.log_run(Run.ending_now(run_id, "eval", started_at, settings.recorded, counts, outcome.stopped))
    lake.compact(Answer, Evaluation, Call, Run)


def evaluate(
    lake: Lake,
    questions: Askable | Sequence[Askable],
    order: Order,
    settings: Settings,
    *,
    variables: Mapping[str, str] = os.environ,
    watch: Watch = _unwatched,
    budget: Budget | None = None,
) -> Outcome:
    """Asks what has no answer yet. Whatever ends it, the answers that arrived are kept.

    `budget` is one that several calls share.
    """
    sets = questions if isinstance(questions, Sequence) else [questions]
    run_id, started_at, stopped = uuid.uuid4().hex, datetime.now(UTC), None
    budget = budget or Budget(settings.budget)
    models = Models(
        Session(lake.location, settings.models, variables, run_id, budget, settings.batch, order.dry_run)
    )
    with ExitStack() as stack:
        sittings = _sittings(lake, sets, order, settings, stack)
        # A missing key or price shows before anything is written or paid for.
        for name in dict.fromkeys(sitting.evaluation.examinee for sitting in sittings if sitting.left):
            models.open(name)
        for sitting in () if order.dry_run else sittings:
            enrol(lake, sitting.evaluation)
            stack.callback(sitting.close)
        try:
            with models:
                _ask_all(sittings, models, settings.batch_wait, watch)
        except ModelStopped as error:
            stopped = str(error)
    estimates = models.estimates() if order.dry_run else None
    outcome = Outcome([_progress(sitting) for sitting in sittings], estimates, stopped)
    if not order.dry_run:
        _log(lake, settings, run_id, started_at, outcome)
    return outcome
