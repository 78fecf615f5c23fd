"""The write stage: a model writes questions on data charts and flowcharts, and each is checked."""

from collections.abc import Iterator

from chartmine.pipeline.job import Job, Outcome, Tools
from qa_generation.checks import stand_ins, vet
from qa_generation.computed.view.scene import scene_of
from qa_generation.written import Subject, briefs_for, candidate_of, write
from storage.files import Blobs
from storage.records.failures import Failure, Problem
from storage.records.questions import Question, RejectedQuestion


def _subjects(job: Job, blobs: Blobs) -> Iterator[Subject]:
    sure = {row.graphic_id: row.reading for row in job.readings if row.kind}
    for figure in job.figures:
        kind, graphics = job.kinds.get(figure.figure_id), job.graphics_of(figure)
        if figure.image_path and kind in ("data_chart", "flowchart"):
            yield Subject(
                figure, kind, figure.image_path, blobs.get(figure.image_path), scene_of(graphics, sure)
            )


def _with_earlier(
    job: Job, written: tuple[Question, ...], origin: str, interrupted: set[str]
) -> list[Question]:
    """This attempt replaces the model's last. What was paid for stays on a figure that was left out or cut short."""
    earlier = [question for question in job.questions if question.origin == origin]
    redone = {figure.figure_id for figure in job.figures} - (interrupted & {q.figure_id for q in earlier})
    return [q for q in written if q.figure_id in redone] + [q for q in earlier if q.figure_id not in redone]


def run(job: Job, tools: Tools) -> Outcome:
    settings = tools.settings
    assert settings.model and settings.checker
    # Both are opened first, so that a checker that cannot be had stops the run before anything is paid for.
    writer, checker = tools.models.open(settings.model), tools.models.open(settings.checker)
    briefs = briefs_for(
        list(_subjects(job, tools.blobs)),
        seed=settings.seed,
        per_figure=settings.written_cap,
        per_paper=settings.questions_per_paper,
        mix=settings.mix,
        plain=writer.role == "annotator",
    )
    candidates, interrupted = [], set()
    failures: list[Failure] = []
    for brief, reply in write(briefs, writer, settings.seed):
        figure_id, about = brief.subject.figure.figure_id, f"{writer.name}, writing for {brief.needs}"
        if isinstance(reply, Problem):
            if tools.models.session.dry_run:
                checker.ask(stand_ins(brief))
            interrupted.add(figure_id)
            failures.append(job.failure(reply, figure_id, about=about))
            continue
        candidates += [candidate_of(draft, brief, writer.name, settings.seed) for draft in reply.drafts]
        failures += [job.failure(problem, figure_id, about=about) for problem in reply.problems]
    standing = (q for q in job.questions if q.variant_id is None and not isinstance(q, RejectedQuestion))
    others = [q for q in standing if q.origin != writer.name]
    vetted = vet(candidates, others, checker)
    for question, problem in vetted.unchecked:
        interrupted.add(question.figure_id)
        failures.append(
            job.failure(problem, question.figure_id, about=f"{checker.name}, checking a question")
        )
    return Outcome((*_with_earlier(job, vetted.questions, writer.name, interrupted), *failures))
