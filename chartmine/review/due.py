"""What the lake says is still to be reviewed, and what is needed to show it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from chartmine.review.checks import as_check
from chartmine.review.records import Card, Task, Vote
from chartmine.selection import chosen
from chartmine.settings import Settings
from storage.lake import Lake, Snapshot
from storage.lake.schema import columns, from_row
from storage.records.questions import Question
from storage.records.reviews import Purpose, Review

DOUBTS = {
    "written": "A model wrote it",
    "weak": "Not every automatic check could confirm it",
    "partial": "The figure was read only in part",
    "unsure": "The classifier is unsure of the figure's kind",
    "faulty": "Reviewers often fault this template",
}
"""Why a task comes early. Each is a column of `due`."""
# Decisions of each reviewer that a desk takes over from the lake, so that they can go back to them there too.
_PAST = 200

_CLAIMS = """
    SELECT batch_id, reviewer, subject, epoch(expires_at) AS expires, purpose <> 'check' AS holds
    FROM (SELECT *, unnest(subjects) AS subject, unnest(purposes) AS purpose FROM leases
        WHERE desk IS DISTINCT FROM $desk)
    WHERE reviewer NOT IN (SELECT subject FROM rulings WHERE ruling = 'void_reviewer')
"""
_HEAD = f"""
    SELECT subject, figure_id, CASE lane WHEN 0 THEN 'adjudication' WHEN 1 THEN 'spot_check' ELSE 'review' END,
        pile, place, wanted, h.heard, from_reading,
        concat_ws(' ', {", ".join(f"if({name}, '{name}', NULL)" for name in DOUBTS)}),
        CASE WHEN lane = 0 THEN to_json(v.votes) END
    FROM due_head h LEFT JOIN due_votes v ON v.question_id = h.subject ORDER BY place
"""
_CARDS = """
    SELECT figure_id, to_json(card) FROM (
        SELECT figure_id, paper_id, number, caption, context, coalesce(image_path, '') AS image_path,
            kind, chart_types, unsure, title, license
        FROM figures LEFT JOIN papers USING (paper_id)
        WHERE figure_id IN (SELECT figure_id FROM shown_questions UNION ALL FROM shown_subjects)
    ) card
"""
_STANDING = """
    reviews r WHERE verdict NOT IN ('undo', 'skip') AND NOT EXISTS (FROM reviews later
        WHERE later.supersedes = r.review_id)
"""

Claim = tuple[str, str, str, float, bool]
"""A batch, its reviewer, a subject in it, until when, and whether that is kept from others, as a check is not."""
HeadRow = tuple[str, str, Purpose, int, int, int, str | None, bool, str, str | None]


class Bodies(Struct, frozen=True):
    """Questions and figures by id, as JSON. Few of them are ever shown, so they are decoded only then."""

    questions: dict[str, str]
    cards: dict[str, str]

    def task(self, subject: str, purpose: Purpose) -> Task | None:
        """As it is shown, so a check has its wrong key. None if the lake no longer has it."""
        question = question_from(self.questions.get(subject))
        card = self.cards.get(question.figure_id if question else subject)
        if not card:
            return None
        task = Task(figure=card_from(card), question=question, purpose=purpose)
        return as_check(task) if purpose == "check" else task


class Totals(Struct, frozen=True):
    questions: int = 0
    left: int = 0
    disputed: int = 0
    decided: dict[str, int] = {}
    """By reviewer."""
    voided: tuple[str, ...] = ()


class Due(Struct, frozen=True):
    head: list[HeadRow]
    bodies: Bodies
    claims: list[Claim]
    totals: Totals
    past: list[Review]
    """Recent decisions that the desk did not know, oldest first."""
    retracted: list[str]
    """Decisions that the desk takes to stand, and that were superseded elsewhere."""


def question_from(body: str | None) -> Question | None:
    return from_row(Question, msgspec.json.decode(body)) if body else None


def card_from(body: str) -> Card:
    return msgspec.json.decode(body, type=Card)


def votes_from(body: str | None) -> tuple[Vote, ...]:
    return msgspec.json.decode(body or "[]", type=tuple[Vote, ...])


def _list_table(snapshot: Snapshot, name: str, values: Iterable[str]) -> None:
    snapshot.database.execute(
        f"CREATE OR REPLACE TEMP TABLE {name} AS SELECT unnest(?::JSON::VARCHAR[]) AS subject",
        [msgspec.json.encode(list(values)).decode()],
    )


def bodies(snapshot: Snapshot, subjects: Iterable[str]) -> Bodies:
    _list_table(snapshot, "shown_subjects", subjects)
    fields = ", ".join(
        f'"{name}"::VARCHAR' if kind == "JSON" else f'"{name}"' for name, kind in columns(Question).items()
    )
    run = snapshot.database.execute
    run(
        f"CREATE OR REPLACE TEMP TABLE shown_questions AS SELECT question_id, figure_id, json_array({fields}) AS body "
        "FROM questions WHERE question_id IN (FROM shown_subjects)"
    )
    return Bodies(
        dict(run("SELECT question_id, body FROM shown_questions").fetchall()), dict(run(_CARDS).fetchall())
    )


def claims(snapshot: Snapshot, desk: str) -> list[Claim]:
    """What is out in files, and with the apps of other machines."""
    return snapshot.database.execute(_CLAIMS, {"desk": desk}).fetchall()


def subject_of(review: Review) -> str:
    return review.question_id or review.figure_id


def _totals(snapshot: Snapshot) -> Totals:
    run = snapshot.database.execute
    ((questions, left, disputed),) = run(
        "SELECT (SELECT count(*) FROM due_questions), coalesce(sum(wanted) FILTER (lane > 0), 0), "
        "count(*) FILTER (lane = 0) FROM due"
    ).fetchall()
    decided = dict(run(f"SELECT reviewer, count(*) FROM {_STANDING} GROUP BY reviewer").fetchall())
    voided = run("SELECT subject FROM rulings WHERE ruling = 'void_reviewer'").fetchall()
    return Totals(questions, left, disputed, decided, tuple(name for (name,) in voided))


def _past(snapshot: Snapshot) -> list[Review]:
    newest = "row_number() OVER (PARTITION BY reviewer ORDER BY decided_at DESC, review_id)"
    return snapshot.rows(
        Review,
        f"(FROM {_STANDING} QUALIFY {newest} <= {_PAST}) WHERE review_id NOT IN (FROM known) ORDER BY decided_at",
    )


def due(
    lake: Lake,
    snapshot: Snapshot,
    settings: Settings,
    selection: str | None,
    *,
    desk: str,
    window: int,
    held: Sequence[str],
    known: Sequence[str],
) -> Due:
    """The first `window` tasks of each lane, and those of `held` that are still due. `known` are review ids."""
    run = snapshot.database.execute
    if selection is None:
        run("CREATE TEMP TABLE chosen (question_id VARCHAR, rank BIGINT)")
    else:
        chosen(snapshot, selection, keep_in=lake)
    variables = {
        "seed": str(settings.seed),
        "double_share": settings.review_double_share,
        "selected": selection is not None,
        "window": window,
    }
    for name, value in variables.items():
        run(f'SET VARIABLE "{name}" = ?', [value])
    _list_table(snapshot, "held", held)
    _list_table(snapshot, "known", known)
    run(f"CREATE TEMP TABLE due_claims AS {_CLAIMS}", {"desk": desk})
    run(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))
    head: list[HeadRow] = run(_HEAD).fetchall()
    past = _past(snapshot)
    shown = bodies(snapshot, [*(row[0] for row in head), *map(subject_of, past)])
    retracted = [
        one for (one,) in run("FROM known WHERE subject IN (SELECT supersedes FROM reviews)").fetchall()
    ]
    return Due(head, shown, run("FROM due_claims").fetchall(), _totals(snapshot), past, retracted)
