"""The held-out exam: how an annotator does on it, and how often the scorer agrees with its computed keys."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import get_args

from msgspec import structs

from chartmine.errors import UsageError
from chartmine.evaluation.exams import Exam, open_exam
from chartmine.evaluation.exams.making import default_name, make_exam
from chartmine.evaluation.exams.register import Blueprint
from chartmine.evaluation.judging.model import points_in
from chartmine.evaluation.report.estimates import Observation, Rate, difference, rate
from chartmine.evaluation.report.marking import Marked, marked
from chartmine.evaluation.report.totals import by_format, weighted_credit, weights
from chartmine.evaluation.running import load
from chartmine.evaluation.scoring import Grades
from chartmine.evaluation.scoring.rules import PASS_MARK, may_need_judge
from chartmine.training.examples import scoring_prompt
from chartmine.training.made_answers import Made, made_answers
from chartmine.training.plan import Plan
from storage.lake import Lake
from storage.records.failures import Problem
from storage.records.figures import ASKED_KINDS
from storage.records.questions import Format
from storage.records.splits import Split
from storage.records.training import Share
from storage.versions import Version
from vision_models import Model, ModelStopped, Request

_MOST_OF_A_FORMAT = 200
_MOST_SCORER_TRIALS = 100
"""Questions. Each takes four calls."""


def exam_for(lake: Lake, version: Version, plan: Plan) -> Exam:
    """Rounds are chosen by their scores, so the test split is used only where there is no other."""
    if plan.exam:
        return open_exam(lake.location, plan.exam)
    held: tuple[Split, ...] = ("validation", "test")
    split = next((one for one in held if one in version.manifest.splits), None)
    if split is None:
        raise UsageError(
            f"version {version.manifest.name} holds no paper out: export more papers, or with other --splits "
            "and a new --split-set"
        )
    found = Counter(row.format for row in version.questions(split, images=False))
    choice, true_false, open_ended = (min(found[form], _MOST_OF_A_FORMAT) for form in get_args(Format))
    blueprint = Blueprint(
        choice=choice, true_false=true_false, open=open_ended, split=split, allow_related=True
    )
    return make_exam(lake.location, version, blueprint, default_name(version, blueprint))


def _share(found: Rate) -> Share:
    fields = structs.asdict(found)
    return Share(**{name: fields[name] for name in Share.__struct_fields__})


def marks(lake: Lake, evaluation_id: str) -> list[Marked]:
    """Without the questions that may need a judge, so that every round is held to the same ones."""
    questions = marked(load(lake, evaluation_id), Grades()).questions
    if found := [one for one in questions if not may_need_judge(one.key)]:
        return found
    raise UsageError(
        "every question of the exam needs a judge, and rounds are scored by rule: pass another --exam"
    )


def scores(questions: Sequence[Marked]) -> dict[str, dict[str, Share]]:
    groups = {"all": questions} | {
        kind: [one for one in questions if one.row.kind == kind] for kind in ASKED_KINDS
    }
    return {
        name: {str(form): _share(found) for form, found in by_format(group).items() if found.questions}
        | {"composite": _share(weighted_credit(group, "composite"))}
        for name, group in groups.items()
        if group
    }


def gain(after: Sequence[Marked], before: Sequence[Marked]) -> Share:
    gaps = ((one.credit or 0) - (other.credit or 0) for one, other in zip(after, before, strict=True))
    papers = (one.row.paper_id for one in after)
    return _share(difference(map(Observation, papers, gaps, weights(after, "composite"))))


def scorer_trials(exam: Exam, seed: int) -> list[Made]:
    return sorted(
        islice(made_answers(exam.rows, seed), _MOST_SCORER_TRIALS), key=lambda one: one.question.figure_id
    )


def _verdicts(lake: Lake, scorer: Model, made: Made, *, keyed: bool) -> Iterator[bool]:
    """Whether it is right about the right answer, and then about the wrong one. No verdict is no agreement."""
    images = () if keyed else (lake.blobs.get(made.question.image_path),)
    prompts = [scoring_prompt(made.question, response, keyed=keyed) for response in (made.right, made.wrong)]
    for reply, truth in zip(
        scorer.ask([Request("", one, images) for one in prompts]), (True, False), strict=True
    ):
        if isinstance(reply, Problem):
            raise ModelStopped(f"the scorer failed: {reply.message}")
        points = points_in(reply)
        yield points is not None and (points >= PASS_MARK) == truth


def agreement(
    lake: Lake, scorer: Model, trials: Sequence[Made], progress: Callable[[int], object]
) -> dict[str, dict[str, Share]]:
    found: dict[str, dict[str, list[Observation]]] = {}
    for done, made in enumerate(trials, 1):
        for way, keyed in (("with_key", True), ("with_figure", False)):
            right, wrong = _verdicts(lake, scorer, made, keyed=keyed)
            for name, value in (("all", (right + wrong) / 2), ("right", right), ("wrong", wrong)):
                found.setdefault(way, {}).setdefault(name, []).append(
                    Observation(made.question.paper_id, value)
                )
        progress(done)
    return {
        way: {name: _share(rate(values, 0.5)) for name, values in parts.items()}
        for way, parts in found.items()
    }
