"""One invocation of `train`: the stages that are not done yet, until it is time to stop."""

import os
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from datetime import UTC, datetime

from filelock import FileLock, Timeout
from msgspec import Struct

from chartmine.errors import UsageError
from chartmine.pipeline.models import run_budget
from chartmine.settings import Settings
from chartmine.training import history
from chartmine.training.examining import exam_for
from chartmine.training.loop import Loop, Watch
from chartmine.training.plan import Course, Training, model_name
from chartmine.training.pool import open_pool
from storage.files import LakeError
from storage.lake import Lake
from storage.records.training import Round
from storage.records.work import Run
from vision_models import Models, Session
from vision_models.adapters import card_of
from vision_models.network import require


class Outcome(Struct, frozen=True):
    training: str
    exam: str
    rounds: list[Round]
    best: str
    """The trained annotator with the highest composite, as a model's name."""
    scorer: str | None
    stopped: str
    unplaced_papers: int
    """They have charts and no split, so they were not used."""


def _unwatched(work: str, size: int) -> AbstractContextManager[Callable[[int], object]]:
    return nullcontext(lambda done: None)


def _reason_to_stop(rounds: Sequence[Round], course: Course) -> str | None:
    last, idle = rounds[-1], history.idle_rounds(rounds)
    if idle >= course.patience:
        return f"the last {idle} rounds did not help" if idle > 1 else f"round {last.number} did not help"
    if last.number >= course.rounds:
        return "the rounds that were asked for are done"
    if not last.scorer:
        return "no scorer was trained, for lack of computed questions, judgements and reviews"
    return None if course.supervisor else "rounds need a second supervisor: pass --supervisor PROVIDER/NAME"


def _go(loop: Loop, rounds: list[Round], course: Course) -> str:
    if not rounds:
        rounds.append(loop.base())
    if len(rounds) == 1:
        rounds.append(loop.seed(rounds[0]))
    while not (reason := _reason_to_stop(rounds, course)):
        if not (done := loop.round(rounds, course)):
            return "every training figure has labels"
        rounds.append(done)
    return reason


def _log(lake: Lake, run_id: str, started_at: datetime, settings: Settings, rounds: Sequence[Round]) -> None:
    packages = ("torch", "transformers", "peft")
    counts = {"stages": sum(one.logged_at >= started_at for one in rounds)}
    lake.file_calls()
    lake.log_run(Run.ending_now(run_id, "train", started_at, settings.recorded, counts, packages=packages))


def train(
    lake: Lake,
    training: Training,
    course: Course,
    settings: Settings,
    *,
    variables: Mapping[str, str] = os.environ,
    watch: Watch = _unwatched,
    run_id: str | None = None,
) -> Outcome:
    """Invocations that are given the same `run_id` share one budget."""
    require("train", "training")
    version, plan = training.version, training.plan
    if card_of(plan.base.removeprefix("hf/")):
        raise UsageError(f"{plan.base} is an adapter: --base takes a whole model")
    run_id = run_id or uuid.uuid4().hex
    session = Session(lake.location, settings.models, variables, run_id, run_budget(lake, settings, run_id))
    if course.supervisor and course.rounds:
        # A missing key or price shows now, and not after hours of training.
        with Models(session) as models:
            models.open(course.supervisor)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(training.folder.with_name(f".{training.name}.lock"), blocking=False))
        except Timeout:
            raise LakeError(f"another run is working on training {training.name}") from None
        rounds = history.rounds_of(lake, training.name)
        training.check_folder(recorded=bool(rounds))
        exam = exam_for(lake, version, plan)
        pool = stack.enter_context(open_pool(lake, version, exam))
        loop = Loop(lake, training, exam, pool, session, watch)
        stack.callback(_log, lake, session.run_id, datetime.now(UTC), settings, rounds)
        if not rounds:
            loop.gather()
        training.begin()
        stopped = _go(loop, rounds, course)
    best = model_name(training.located(history.best(rounds).annotator))
    scorer = model_name(training.adapter("scorer")) if rounds[-1].scorer else None
    return Outcome(training.name, exam.name, rounds, best, scorer, stopped, pool.unplaced_papers)
