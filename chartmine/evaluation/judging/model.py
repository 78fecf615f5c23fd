"""A model as the judge."""

import re
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from chartmine.errors import UsageError
from chartmine.evaluation.judging.cases import beyond_rules, judgement, shown
from chartmine.evaluation.judging.rubrics import Rubric, read_rubric
from chartmine.evaluation.judging.scorer import scoring_task
from chartmine.evaluation.scoring import Case
from chartmine.evaluation.scoring.grades import stored_judgements
from chartmine.settings import Settings
from qa_generation.answers.markup import spoken, tidy
from qa_generation.prompts import quoted
from storage.lake import Lake
from storage.records.failures import Cause, Problem
from storage.records.judgements import Judgement
from storage.records.work import Call, Run
from vision_models import Budget, Estimate, Model, Models, ModelStopped, Request, Response, Session

LONGEST_RESPONSE = 20_000  # characters
_AT_ONCE = 100  # requests between commits
# A score that the judge only quotes from the response stands within a sentence, or before the reply's end.
_VERDICT = re.compile(
    r"(?:^|[.!] )(?:final )?score ?[:=]\s?([0-5])(?:\.0)?(?: ?(?:/|out of) ?5)?\.?\Z", re.I | re.M
)


class Judged(Struct, kw_only=True):
    cases: int
    """Distinct responses that no rule can score."""
    earlier: int
    """That this judge had graded by this rubric."""
    too_long: int
    graded: int = 0
    unreadable: int = 0
    waiting: int = 0
    """For batch jobs. In a dry run, all that would be asked."""
    failed: dict[str, int] = {}
    estimates: list[Estimate] | None = None
    stopped: str | None = None


def points_in(reply: Response) -> float | None:
    found = _VERDICT.search(tidy(spoken(reply.text))) if reply.finish == "done" else None
    return float(found[1]) if found else None


class _Bench:
    def __init__(self, lake: Lake, name: str, rubric: Rubric, outcome: Judged, again: set[str]) -> None:
        self.lake, self.name, self.rubric, self.outcome = lake, name, rubric, outcome
        self.again = again
        """Cases whose verdict could not be read, which the cache would only repeat."""
        task = Path(__file__).with_name("task.txt").read_text(encoding="utf-8").strip()
        self.system = task.replace("{rubric}", rubric.text)

    def _request(self, case: Case, model: Model) -> Request:
        if model.role == "scorer":
            task = scoring_task(case.key.question, (), shown(case), case.key.answer)
            return Request("", task, cached=case.id not in self.again)
        parts = {"question": case.key.question, "key": case.key.answer, "response": shown(case)}
        text = "\n".join(quoted(tag, part) for tag, part in parts.items() if part)
        return Request(self.system, text, cached=case.id not in self.again, answer_tokens=80)

    def ask(self, model: Model, cases: Sequence[Case], *, keep: bool) -> list[Case]:
        """Returns those that wait for a batch job."""
        waiting, made, failed = [], [], Counter(self.outcome.failed)
        for case, reply in zip(cases, model.ask([self._request(case, model) for case in cases]), strict=True):
            if not isinstance(reply, Problem):
                made.append(judgement(case, self.name, self.rubric.id, points_in(reply), reply.text))
            elif reply.cause == Cause.DEFERRED:
                waiting.append(case)
            else:
                failed[reply.message] += 1
        self.outcome.failed = dict(failed.most_common())
        if made and keep:
            self.rubric.store(self.lake)
            self.lake.append(made)
            self.outcome.graded += sum(one.points is not None for one in made)
            self.outcome.unreadable += sum(one.points is None for one in made)
        return waiting


def _ask_all(
    bench: _Bench, models: Models, cases: list[Case], batch_wait: float, advance: Callable[[int], object]
) -> None:
    model, dry_run = models.about("judge").open(bench.name), models.session.dry_run
    if model.role == "scorer" and bench.rubric != read_rubric():
        raise UsageError("a trained scorer reads no rubric, and grades as it was taught: leave out --rubric")
    while True:
        waiting = []
        for start in range(0, len(cases), _AT_ONCE):
            some = cases[start : start + _AT_ONCE]
            deferred = bench.ask(model, some, keep=not dry_run)
            advance(len(some) - len(deferred))
            waiting += deferred
        cases, bench.outcome.waiting = waiting, len(waiting)
        if dry_run or not waiting or not models.run_batches(batch_wait):
            return


def judge(
    lake: Lake,
    cases: Sequence[Case],
    name: str,
    rubric: Rubric,
    settings: Settings,
    *,
    dry_run: bool = False,
    advance: Callable[[int], object] = lambda settled: None,
) -> Judged:
    """Asks for the grades that this model has not given by this rubric. Those that arrive are kept."""
    run_id, started_at, cases = uuid.uuid4().hex, datetime.now(UTC), beyond_rules(cases)
    past = {
        one.case_id: one.points
        for one in stored_judgements(lake)
        if (one.judge, one.person, one.rubric) == (name, False, rubric.id)
    }
    left = [case for case in cases if past.get(case.id) is None]
    asked = [case for case in left if len(shown(case)) <= LONGEST_RESPONSE]
    outcome = Judged(cases=len(cases), earlier=len(cases) - len(left), too_long=len(left) - len(asked))
    if not asked:
        return outcome
    session = Session(
        lake.location,
        settings.models,
        run_id=run_id,
        budget=Budget(settings.budget),
        batch=settings.batch,
        dry_run=dry_run,
    )
    with Models(session) as models:
        try:
            _ask_all(
                _Bench(lake, name, rubric, outcome, {*past}), models, asked, settings.batch_wait, advance
            )
        except ModelStopped as error:
            outcome.stopped = str(error)
    if dry_run:
        outcome.estimates = models.estimates()
        return outcome
    counts = {"judgements": outcome.graded + outcome.unreadable, "failed": sum(outcome.failed.values())}
    lake.file_calls()
    lake.log_run(Run.ending_now(run_id, "judge", started_at, settings.recorded, counts, outcome.stopped))
    lake.compact(Judgement, Call, Run)
    return outcome
