"""How review is going. The command and the dashboard show the same record."""

from collections import Counter, defaultdict
from datetime import date, datetime
from pathlib import Path

from msgspec import Struct

from chartmine.review.decisions import answered_right
from chartmine.review.rates import Rate, rate
from chartmine.review.spot_checks import Sample, samples
from storage.lake import Lake, Snapshot
from storage.records.questions import Question
from storage.records.reviews import Lease

# A decision that took longer than this many seconds had a break in it, and counts as this long.
_BREAK_SECONDS = 300


class Reviewer(Struct, frozen=True):
    name: str
    voided: bool
    decisions: int
    median_seconds: float | None
    per_hour: float | None
    """Over the decisions that were timed."""
    accepted: Rate
    checks_caught: Rate
    """Known-wrong keys that they rejected or edited."""
    baseline: Rate
    last_at: datetime


class Day(Struct, frozen=True):
    day: date
    """In UTC."""
    decisions: int
    reviewers: int


class Acceptance(Struct, frozen=True):
    name: str
    """Of the origin or the template."""
    questions: int
    accepted: Rate
    """Of those that are settled. The doubtful are reviewed first, so this is no estimate for the others."""
    edited: int
    rejected: int


class Agreement(Struct, frozen=True):
    """On accept, reject or edit, before any adjudication."""

    alpha: float | None
    """Krippendorff's, for nominal data. None until two verdicts differ somewhere."""
    agreed: Rate
    """Of the questions with two or more reviewers."""


class Baseline(Struct, frozen=True):
    """Blind answers that match the key."""

    right: Rate
    by_format: dict[str, Rate]
    unjudged: int
    """Answers in other words than an open question's key, which may mean the same. They are left out."""


class Out(Struct, frozen=True):
    batch_id: str
    reviewer: str
    pulled: bool
    """As a file, and not in the app."""
    tasks: int
    expires_at: datetime


class Statistics(Struct, frozen=True):
    states: dict[str, int]
    """Questions by review state."""
    decisions: int
    """Those that were not taken back or voided. Unlike in `status`, decisions on checks are among them."""
    reviewers: list[Reviewer]
    days: list[Day]
    by_origin: list[Acceptance]
    by_template: list[Acceptance]
    reasons: dict[str, int]
    agreement: Agreement
    baseline: Baseline
    spot_checks: list[Sample]
    batches: list[Out]


def _acceptance(snapshot: Snapshot, column: str) -> list[Acceptance]:
    rows = snapshot.database.execute(
        f"SELECT {column}, count(*), count_if(review_state = 'reviewed'), count_if(review_state = 'replaced'), "
        f"count_if(review_state = 'rejected') FROM states WHERE {column} IS NOT NULL GROUP BY ALL ORDER BY ALL"
    ).fetchall()
    return [
        Acceptance(name, questions, rate(accepted, accepted + edited + rejected), edited, rejected)
        for name, questions, accepted, edited, rejected in rows
    ]


def _agreement(snapshot: Snapshot) -> Agreement:
    rows = snapshot.database.execute(
        "SELECT reviewer, question_id, verdict FROM votes QUALIFY count(*) OVER (PARTITION BY question_id) > 1"
    ).fetchall()
    verdicts = defaultdict(set)
    for _, question_id, verdict in rows:
        verdicts[question_id].add(verdict)
    agreed = rate(sum(len(given) == 1 for given in verdicts.values()), len(verdicts))
    if len({verdict for *_, verdict in rows}) < 2:
        return Agreement(None, agreed)
    from nltk.metrics.agreement import AnnotationTask

    return Agreement(float(AnnotationTask(rows).alpha()), agreed)


class _Mark(Struct, frozen=True):
    reviewer: str
    format: str
    right: bool | None


def _marks(snapshot: Snapshot) -> list[_Mark]:
    responses = snapshot.database.execute("FROM responses").fetchall()
    source = "questions WHERE question_id IN (SELECT question_id FROM responses)"
    questions = {one.question_id: one for one in snapshot.rows(Question, source)} if responses else {}
    return [
        _Mark(reviewer, questions[question_id].format, answered_right(response, questions[question_id]))
        for reviewer, question_id, response in responses
    ]


def _right(marks: list[_Mark]) -> Rate:
    counts = Counter(mark.right for mark in marks)
    return rate(counts[True], counts[True] + counts[False])


def _baseline(marks: list[_Mark]) -> Baseline:
    formats = sorted({mark.format for mark in marks})
    by_format = {name: _right([mark for mark in marks if mark.format == name]) for name in formats}
    return Baseline(_right(marks), by_format, sum(mark.right is None for mark in marks))


def _reviewers(snapshot: Snapshot, marks: list[_Mark]) -> list[Reviewer]:
    rows = snapshot.database.execute(f"""
        SELECT reviewer, bool_or(voided), count(*), median(seconds),
            3600 / nullif(avg(least(seconds, {_BREAK_SECONDS})) FILTER (seconds IS NOT NULL), 0),
            count_if(verdict = 'accept' AND purpose <> 'check'),
            count_if(verdict IN ('accept', 'reject', 'edit') AND purpose <> 'check'),
            count_if(verdict <> 'accept' AND purpose = 'check'), count_if(purpose = 'check'),
            max(decided_at)
        FROM kept GROUP BY reviewer ORDER BY reviewer
    """).fetchall()
    return [
        Reviewer(
            *(name, voided, decisions, median, per_hour, rate(accepted, judged), rate(caught, checks)),
            _right([mark for mark in marks if mark.reviewer == name]),
            last_at,
        )
        for name, voided, decisions, median, per_hour, accepted, judged, caught, checks, last_at in rows
    ]


def statistics(lake: Lake) -> Statistics:
    with lake.snapshot() as snapshot:
        run = snapshot.database.execute
        run(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))

        def counts(column: str, table: str) -> dict[str, int]:
            query = f"SELECT {column}, count(*) FROM {table} WHERE {column} IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"
            return dict(run(query).fetchall())

        marks = _marks(snapshot)
        reviewers = _reviewers(snapshot, marks)
        days = "SELECT decided_at::DATE, count(*), count(DISTINCT reviewer) FROM kept WHERE NOT voided "
        days += "GROUP BY 1 ORDER BY 1"
        out = snapshot.rows(Lease, "leases ORDER BY expires_at, batch_id")
        return Statistics(
            states=counts("review_state", "states"),
            decisions=sum(one.decisions for one in reviewers if not one.voided),
            reviewers=reviewers,
            days=[Day(*row) for row in run(days).fetchall()],
            by_origin=_acceptance(snapshot, "origin"),
            by_template=_acceptance(snapshot, "template"),
            reasons=counts("reason", "votes"),
            agreement=_agreement(snapshot),
            baseline=_baseline(marks),
            spot_checks=samples(snapshot),
            batches=[
                Out(one.batch_id, one.reviewer, not one.desk, len(one.subjects), one.expires_at)
                for one in out
            ],
        )
