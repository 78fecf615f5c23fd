"""An evaluation's stored answers, each with its question and key."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct, structs

from chartmine.evaluation.running.questions import Questions, of_version, questions_of
from chartmine.evaluation.running.register import evaluations, find_evaluation, stored_answers
from chartmine.evaluation.running.trials import Trial, trials
from storage.files import LakeError
from storage.lake import Lake
from storage.records.evaluations import Answer, Evaluation
from storage.versions import QuestionRow, VersionError


class Answered(Trial, frozen=True):
    """With `against`, `question` is the corrected one, and the answer keeps the id that it was given under."""

    answer: Answer


class Loaded(Struct, frozen=True):
    evaluation: Evaluation
    answers: list[Answered]
    """In the order of the questions. No row holds its image's bytes."""
    missing: list[Trial]
    """Not asked yet, or the call failed. They are not wrong."""
    questions: Questions
    """Where the keys came from."""
    corrected: int = 0
    """Questions whose key or tolerance is another in `against`."""
    dropped: int = 0
    """Questions left out, since `against` lacks them or has them with other words, options or needs."""

    def images(self, question_ids: Collection[str]) -> dict[str, bytes]:
        """The image files of some questions, by id."""
        rows = [one.question for one in self.answers if one.question.question_id in question_ids]
        paths = {row.question_id: row.image.in_lake for row in rows if row.image}
        lake = self.questions.lake
        if all(lake.exists(path) for path in paths.values()):
            return {question_id: lake.read(path) for question_id, path in paths.items()}
        try:
            return {
                row.question_id: row.image.data
                for row in self.questions.rows(images=True)
                if row.question_id in paths and row.image and row.image.data
            }
        except LakeError:
            return {}


def _as_seen(row: QuestionRow) -> tuple[object, ...]:
    return row.figure_id, row.variant_id, row.needs, row.format, row.question, *sorted(row.options)


def _successors(asked: Sequence[QuestionRow], newer: Iterable[QuestionRow]) -> dict[str, QuestionRow]:
    """A response holds for a corrected question only if it is put in the same words, with the same options."""
    wanted = {_as_seen(row) for row in asked}
    alike: dict[tuple[object, ...], list[QuestionRow]] = defaultdict(list)
    for row in newer:
        if _as_seen(row) in wanted:
            alike[_as_seen(row)].append(row)
    found = {}
    for row in asked:
        same, ids = alike[_as_seen(row)], {row.question_id, row.public_id} - {None}
        heirs = [one for one in same if ids & {one.question_id, one.public_id, *one.replaces}] or same
        if len({(one.answer, one.tolerance) for one in heirs}) == 1:
            found[row.question_id] = heirs[0]
    return found


def load(lake: Lake, evaluation: Evaluation | str, against: str | None = None) -> Loaded:
    """`evaluation` may be a name or an id. `against` names another version, whose keys are then used."""
    if isinstance(evaluation, str):
        evaluation = find_evaluation(evaluations(lake), evaluation)
    questions, stored = questions_of(lake.location, evaluation), stored_answers(lake, evaluation)
    asked = [row for row in questions.rows() if any(trials(row, evaluation.condition))]
    keyed = {row.question_id: row for row in asked}
    if against:
        questions = of_version(lake.location, against)
        keyed = _successors(asked, questions.rows())
        if not keyed:
            raise VersionError(f"version {against} has none of the questions of {evaluation.name}")
    answers, missing, changes = [], [], Counter[str]()
    for row in asked:
        if (heir := keyed.get(row.question_id)) is None:
            changes["dropped"] += 1
            continue
        changes["corrected"] += (heir.answer, heir.tolerance) != (row.answer, row.tolerance)
        for trial in trials(row, evaluation.condition, evaluation.repeats):
            if answer := stored.get(trial.slot):
                answers.append(
                    Answered(heir, answer.rotation, answer.repeat, answer.options, answer.withheld, answer)
                )
            else:
                missing.append(structs.replace(trial, question=heir))
    return Loaded(evaluation, answers, missing, questions, changes["corrected"], changes["dropped"])
