"""A round's labels: the annotator writes, and what every supervisor passes is accepted."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

from msgspec import Struct

from chartmine.evaluation.judging.model import points_in
from chartmine.evaluation.scoring.rules import PASS_MARK
from chartmine.training.examples import scoring_prompt
from chartmine.training.plan import Course, Training
from chartmine.training.pool import Pool
from qa_generation.checks.duplicates import not_duplicate
from qa_generation.checks.form import well_formed
from qa_generation.checks.reading import agrees_with_reading
from qa_generation.checks.trials import second_model
from qa_generation.computed.formats import Mix
from qa_generation.written import Candidate, Subject, briefs_for, candidate_of, write
from storage.records.failures import Cause, Problem
from storage.records.ids import content_id
from storage.records.questions import Check, Question
from storage.records.training import PseudoLabel
from vision_models import Model, ModelStopped, Request

# Figures whose images are in memory together.
_AT_ONCE = 8
_PAPERS_MIX: Mix = (2, 2, 1)


class Panel(Struct, frozen=True):
    annotator: Model
    scorer: Model
    supervisor: Model


def due(pool: Pool, seeded: Collection[str], earlier: Sequence[PseudoLabel], seed: int) -> list[str]:
    """The figures with no label yet, those that were tried least first."""
    labelled = {one.figure_id for one in earlier if not one.cause}
    tries = Counter(figure_id for figure_id, _ in {(one.figure_id, one.number) for one in earlier})
    return sorted(
        pool.figures.keys() - seeded - labelled, key=lambda name: (tries[name], content_id(seed, name))
    )


def _failed(candidate: Candidate, name: str, problem: Problem) -> Candidate:
    if problem.cause == Cause.MODEL_UNAVAILABLE:
        raise ModelStopped(f"{problem.message}. The same command carries on")
    return candidate.checked(Check(name, False, problem.message), "call_failed")


def _scored(candidate: Candidate, scorer: Model) -> Candidate:
    """It also scores what the reading has faulted, which shows how far it can be trusted."""
    question = candidate.question
    prompt = scoring_prompt(question, question.answer, keyed=False)
    (reply,) = scorer.ask([Request("", prompt, (candidate.brief.subject.image,))])
    if isinstance(reply, Problem):
        return _failed(candidate, "scorer", reply)
    passed = (points_in(reply) or 0) >= PASS_MARK
    checked = candidate.checked(Check("scorer", passed, reply.text), "low_score")
    return Candidate(checked.brief, checked.draft, checked.question, cause=candidate.cause or checked.cause)


def _screened(candidate: Candidate, standing: list[Question], scorer: Model) -> Candidate:
    candidate = well_formed(candidate)
    if not candidate.cause:
        candidate = not_duplicate(candidate, standing)
    if not candidate.cause:
        candidate = _scored(agrees_with_reading(candidate), scorer)
    if not candidate.cause:
        standing.append(candidate.question)
    return candidate


def _labels(
    subjects: Sequence[Subject], panel: Panel, training: Training, number: int, each: int
) -> Iterator[PseudoLabel]:
    def label(subject: Subject, reply: str, question: Question | None, cause: str | None) -> PseudoLabel:
        return PseudoLabel(
            training=training.name,
            number=number,
            paper_id=subject.figure.paper_id,
            figure_id=subject.figure.figure_id,
            kind=subject.kind,
            reply=reply,
            question=question,
            cause=cause,
        )

    seed, standing, screened = training.plan.seed + number, list[Question](), []
    briefs = briefs_for(
        subjects,
        seed=seed,
        per_figure=each,
        per_paper=each * len(subjects),
        mix=_PAPERS_MIX,
        plain=True,
        with_text=False,
    )
    for brief, reply in write(briefs, panel.annotator, seed):
        if isinstance(reply, Problem):
            yield label(brief.subject, "", None, "call_failed")
        elif not reply.drafts:
            yield label(brief.subject, reply.text, None, "malformed")
        else:
            candidate = candidate_of(reply.drafts[0], brief, panel.annotator.name, seed)
            screened.append((reply.text, _screened(candidate, standing, panel.scorer)))
    answered = iter(second_model([one for _, one in screened if not one.cause], panel.supervisor))
    for text, one in screened:
        after = one if one.cause else next(answered)
        final = _failed(one, "second_model_agrees", after) if isinstance(after, Problem) else after
        yield label(one.brief.subject, text, final.question, final.cause)


def label_figures(
    pool: Pool,
    figure_ids: Sequence[str],
    panel: Panel,
    training: Training,
    course: Course,
    number: int,
    progress: Callable[[int], object],
) -> list[PseudoLabel]:
    """Every reply is in the lake's cache, so a round that is cut short asks nothing twice."""
    labels: list[PseudoLabel] = []
    for start in range(0, len(figure_ids), _AT_ONCE):
        some = figure_ids[start : start + _AT_ONCE]
        labels += _labels(pool.subjects(some), panel, training, number, course.per_figure)
        progress(start + len(some))
    return labels


def tally(labels: Sequence[PseudoLabel]) -> dict[str, int]:
    counts = Counter(one.cause or "accepted" for one in labels)
    for one in labels:
        passed = {check.name: check.passed for check in one.question.checks} if one.question else {}
        counts["accepted_and_confirmed"] += not one.cause and passed.get("agrees_with_reading") is True
        counts["contradicted_but_scored_well"] += (
            one.cause == "contradicts_reading" and passed["scorer"] is True
        )
    return {"figures": len({one.figure_id for one in labels}), "written": len(labels), "accepted": 0} | counts
