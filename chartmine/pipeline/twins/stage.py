"""Takes each of a paper's figures through each kind of edit, in a worker."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from chartmine.pipeline.job import Job, Outcome, Tools
from chartmine.pipeline.twins.making import Twin, make_twin
from chartmine.pipeline.twins.subject import Subject
from extractors.editing import candidate_edits
from storage.records.failures import Abstention, Refusal
from storage.records.figures import Figure
from storage.records.reading import Reading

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


def _rows(job: Job, subject: Subject, tools: Tools) -> Iterator[Struct]:
    figure = subject.figure

    def abstention(reason: str, detail: str) -> Abstention:
        return Abstention(figure.paper_id, figure.figure_id, None, job.stage, reason, detail)

    if job.unalterable:
        yield abstention("no_derivatives", "The paper's licence forbids altered copies.")
    elif not subject.questions:
        yield abstention("no_question", "The figure has no computed question.")
    elif not (edits := candidate_edits(list(subject.sure(subject.readings).values()), figure.figure_id)):
        yield abstention(
            "nothing_to_edit", "The figure has no names or value axis that an edit could change."
        )
    else:
        for kind, alike in groupby(edits, key=lambda edit: edit.kind):
            try:
                made = tools.workers.call(make_twin, subject, list(alike), tools.blobs)
            except Refusal as refusal:
                yield job.failure(refusal.problem, figure.figure_id, about=kind)
                continue
            if isinstance(made, Twin):
                yield from (made.variant, *made.questions)
            else:
                yield abstention(made.reason, f"{kind}: {made.message}")


def run(job: Job, tools: Tools) -> Outcome:
    def one(subject: Subject) -> Outcome:
        rows = list(_rows(job, subject, tools))
        # Two edits may have drawn the same new question.
        return Outcome(tuple(row for index, row in enumerate(rows) if row not in rows[:index]))

    subjects = (subject_of(job, figure) for figure in job.figures)
    return Outcome.join(tools.workers.map(one, [subject for subject in subjects if subject.askable]))
