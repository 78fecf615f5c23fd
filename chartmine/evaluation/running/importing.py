"""Responses that another harness got, kept as an evaluation."""

from collections.abc import Mapping

from chartmine.errors import UsageError
from chartmine.evaluation.running.questions import Questions
from chartmine.evaluation.running.register import Examinee, enrol, outline
from chartmine.evaluation.running.trials import trials
from storage.lake import Lake
from storage.records.evaluations import Condition, Evaluation
from storage.versions import QuestionRow


def rows_by_id(questions: Questions) -> dict[str, QuestionRow]:
    """Under every id that others may know a question by: the lake's, a hidden split's and a packet's."""
    rows = {one: row for row in questions.rows() for one in (row.question_id, row.public_id) if one}
    handed_out = questions.exam.question_ids if questions.exam else {}
    return rows | {theirs: rows[ours] for theirs, ours in handed_out.items()}


def store_responses(
    lake: Lake, questions: Questions, examinee: str, responses: Mapping[str, str], *, name: str | None = None
) -> Evaluation:
    """`responses` are by question id. The same ones give the same evaluation again."""
    rows = rows_by_id(questions)
    if unknown := [one for one in responses if one not in rows]:
        raise UsageError(f"{questions.name} lacks {len(unknown):,} of the ids, such as {unknown[0]!r}")
    given = {rows[one].question_id: response for one, response in responses.items()}
    if not given or len(given) < len(responses):
        raise UsageError("a question is answered under two ids" if given else "there are no responses")
    evaluation = outline(lake, Examinee("file", examinee, given), questions, Condition(), name=name)
    lake.append(
        [
            trial.answered(evaluation.evaluation_id, response)
            for one, response in given.items()
            for trial in trials(rows[one], evaluation.condition)
        ]
    )
    enrol(lake, evaluation)
    return evaluation
