"""Takes each of a paper's figures through each kind of edit, in a worker."""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct

from chartmine.pipeline.job import Job, Outcome, Tools
from chartmine.pipeline.twins.making import Twin, make_twins
from chartmine.pipeline.twins.subject import Subject
from extractors.editing import candidate_edits
from storage.records.failures import Abstention, Refusal
from storage.records.figures import Figure
from storage.records.questions import Question
from storage.records.reading import Reading
from storage.records.variants import Edit

# Stands for a graphic whose reading failed.
_UNREAD = Reading("abstained")


def subject_of(job: Job, figure: Figure) -> Subject:
    graphics, rows = job.graphics_of(figure), {row.graphic_id: row for row in job.readings}
    vectors = tuple(one for one in graphics if one.image_path and one.vector_path and one.view)
    found = [(one, rows.get(one.graphic_id)) for one in vectors]
    return Subject(
        figure,
        tuple(graphics),
        vectors,
        tuple(row.reading if row else _UNREAD for _, row in found),
        frozenset(one.graphic_id for one, row in found if row and row.kind and not one.overlaid),
        tuple(question for question in job.questions if question.figure_id == figure.figure_id),
    )


def _abstention(job: Job, subject: Subject, reason: str, detail: str) -> Abstention:
    return Abstention(job.source.paper_id, subject.figure.figure_id, None, job.stage, reason, detail)


def _made(job: Job, subject: Subject, kinds: Sequence[Sequence[Edit]], tools: Tools) -> list[Struct]:
    """If one kind of edit takes its worker down, the others are made each alone."""
    try:
        made = tools.workers.call(make_twins, subject, kinds, tools.blobs)
    except Refusal as refusal:
        if len(kinds) > 1:
            return [row for edits in kinds for row in _made(job, subject, [edits], tools)]
        return [job.failure(refusal.problem, subject.figure.figure_id, about=kinds[0][0].kind)]
    rows: list[Struct] = []
    for edits, one in zip(kinds, made, strict=True):
        if isinstance(one, Twin):
            rows += (one.variant, *one.questions)
        else:
            rows.append(_abstention(job, subject, one.reason, f"{edits[0].kind}: {one.message}"))
    return rows


def _rows(job: Job, subject: Subject, tools: Tools) -> list[Struct]:
    if job.unalterable:
        return [_abstention(job, subject, "no_derivatives", "The paper's licence forbids altered copies.")]
    if not subject.questions:
        return [_abstention(job, subject, "no_question", "The figure has no computed question.")]
    edits = candidate_edits(list(subject.sure(subject.readings).values()), subject.figure.figure_id)
    if not edits:
        return [
            _abstention(job, subject, "nothing_to_edit", "The figure has no names or value axis to change.")
        ]
    return _made(job, subject, [list(alike) for _, alike in groupby(edits, lambda edit: edit.kind)], tools)


def run(job: Job, tools: Tools) -> Outcome:
    def one(subject: Subject) -> Outcome:
        rows = enumerate(_rows(job, subject, tools))
        # Two edits may have drawn the same new question.
        once = {row.question_id if isinstance(row, Question) else place: row for place, row in rows}
        return Outcome(tuple(once.values()))

    subjects = (subject_of(job, figure) for figure in job.figures)
    return Outcome.join(tools.workers.map(one, [subject for subject in subjects if subject.askable]))
