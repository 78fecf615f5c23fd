"""The lake's evaluations: starting, finding and listing them, and reading their answers."""

import re
from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime
from typing import Any, Literal

from msgspec import Struct, structs

from chartmine.errors import UsageError
from chartmine.evaluation.running.questions import Askable
from chartmine.evaluation.running.trials import Slot, trials
from storage.lake import Lake
from storage.lake.schema import columns, from_row
from storage.records.evaluations import Answer, Condition, Evaluation
from storage.records.ids import content_id

_NAME = re.compile(r"\w[\w.+@-]{0,199}")
# Hex digits of an id: what tells two evaluations of one name apart, and the fewest that a user may type.
_SHORT_ID = 6


class Examinee(Struct, frozen=True):
    source: Literal["model", "person", "file"]
    name: str
    identity: object = None
    """Whatever else makes it another examinee when it changes: a model's settings, or a file's hash."""
    profile: dict[str, Any] | None = None
    cutoff: date | None = None


class Standing(Struct, frozen=True):
    evaluation: Evaluation
    answered: int
    truncated: int
    cost: float | None


def evaluations(lake: Lake) -> list[Evaluation]:
    """The oldest first."""
    with lake.snapshot(Answer) as snapshot:
        return snapshot.rows(Evaluation, "evaluations ORDER BY logged_at, name")


def standings(lake: Lake) -> list[Standing]:
    with lake.snapshot(Answer) as snapshot:
        counts = snapshot.database.sql(
            "SELECT evaluation_id, count(*), count(*) FILTER (finish = 'truncated'), sum(cost) "
            "FROM answers GROUP BY ALL"
        ).fetchall()
    found = {evaluation_id: rest for evaluation_id, *rest in counts}
    return [Standing(one, *found.get(one.evaluation_id, (0, 0, None))) for one in evaluations(lake)]


def find_evaluation(known: Sequence[Evaluation], name_or_id: str) -> Evaluation:
    """By its name, its id or the start of its id."""
    found = [one for one in known if one.name == name_or_id] or [
        one for one in known if len(name_or_id) >= _SHORT_ID and one.evaluation_id.startswith(name_or_id)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        ids = ", ".join(one.evaluation_id for one in found)
        raise UsageError(f"{name_or_id!r} could be any of the evaluations {ids}")
    hint = "`chartmine eval --list` names them" if known else "make one with `chartmine eval`"
    raise UsageError(f"no evaluation {name_or_id!r}: {hint}")


def _named(evaluation_id: str, parts: Sequence[str], asked: str | None, taken: Collection[str]) -> str:
    if asked is None:
        name = re.sub(r"[^\w.+@-]+", "-", ".".join(parts))
        return f"{name}.{evaluation_id[:_SHORT_ID]}" if name in taken else name
    if not _NAME.fullmatch(asked):
        raise UsageError(f"an evaluation's name is letters, digits and . _ + @ -, and not {asked!r}")
    if asked in taken:
        raise UsageError(f"{asked} names an evaluation with another model, profile, condition or questions")
    return asked


def outline(
    lake: Lake,
    examinee: Examinee,
    questions: Askable,
    condition: Condition,
    *,
    repeats: int = 1,
    name: str | None = None,
    beside: Sequence[Evaluation] = (),
) -> Evaluation:
    """The evaluation that these make, new or carried on. Nothing is written. It never loses repeats.

    `beside` has others that are not logged yet, whose names it must not take.
    """
    evaluation_id = content_id(
        examinee.source, examinee.name, examinee.identity, questions.questions_id, condition
    )
    others = {one.evaluation_id: one for one in (*evaluations(lake), *beside)}
    earlier = others.pop(evaluation_id, None)
    short = examinee.name.rpartition("/")[2] if examinee.source == "model" else examinee.name
    taken = {one.name for one in others.values()}
    if earlier is None or name:
        name = _named(evaluation_id, (questions.name, short, *condition.labels), name, taken)
    else:
        name = earlier.name
    repeats = max(repeats, earlier.repeats if earlier else 1)
    return Evaluation(
        evaluation_id=evaluation_id,
        name=name,
        source=examinee.source,
        examinee=examinee.name,
        profile=examinee.profile,
        cutoff=examinee.cutoff,
        **questions.origin,
        questions_id=questions.questions_id,
        condition=condition,
        repeats=repeats,
        expected=repeats * sum(1 for row in questions.rows() for _ in trials(row, condition)),
        logged_at=datetime.now(UTC),
    )


def enrol(lake: Lake, evaluation: Evaluation) -> None:
    """Log it, unless the lake has it as it is."""
    if all(structs.replace(one, logged_at=evaluation.logged_at) != evaluation for one in evaluations(lake)):
        lake.append([evaluation])


def _answer_rows(lake: Lake, evaluation: Evaluation, names: Collection[str]) -> list[tuple[Any, ...]]:
    selected = ", ".join(f'"{name}"' for name in names)
    with lake.snapshot(Answer) as snapshot:
        query = f"SELECT {selected} FROM answers WHERE evaluation_id = ?"
        return snapshot.database.execute(query, [evaluation.evaluation_id]).fetchall()


def answered_slots(lake: Lake, evaluation: Evaluation) -> set[Slot]:
    return set(_answer_rows(lake, evaluation, ("question_id", "rotation", "repeat")))


def stored_answers(lake: Lake, evaluation: Evaluation) -> dict[Slot, Answer]:
    answers = (from_row(Answer, row) for row in _answer_rows(lake, evaluation, columns(Answer)))
    return {(one.question_id, one.rotation, one.repeat): one for one in answers}
