"""Putting a seed's experiments to models."""

from collections.abc import Collection

from msgspec import structs

from chartmine.evaluation.running import open_questions
from chartmine.evaluation.running.job import Order, Outcome, Watch, evaluate
from chartmine.literacy.experiments import EXPERIMENTS, exam_name
from chartmine.settings import Settings
from storage.lake import Lake
from vision_models import Budget


def run_experiments(
    lake: Lake, seed: int, numbers: Collection[int], order: Order, settings: Settings, watch: Watch
) -> Outcome:
    """The experiments give `order` its conditions. Both exams draw on one budget, and a stop ends both."""
    budget, outcomes = Budget(settings.budget), list[Outcome]()
    for anonymous in (False, True):
        chosen = [one for one in EXPERIMENTS if one.number in numbers and one.anonymous == anonymous]
        if chosen and not any(outcome.stopped for outcome in outcomes):
            questions = open_questions(lake.location, exam_name(seed, anonymous=anonymous))
            own = structs.replace(order, conditions=tuple(one.condition for one in chosen), shuffle=seed)
            outcomes.append(evaluate(lake, questions, own, settings, watch=watch, budget=budget))
    return Outcome(
        [progress for outcome in outcomes for progress in outcome.progress],
        [estimate for outcome in outcomes for estimate in outcome.estimates or ()] if order.dry_run else None,
        outcomes[-1].stopped,
    )
