"""Putting an exam or a version to a model or a person, and reading the stored answers back."""

from chartmine.evaluation.running.importing import rows_by_id, store_responses
from chartmine.evaluation.running.loading import Answered, Loaded, load
from chartmine.evaluation.running.questions import Questions, open_questions
from chartmine.evaluation.running.register import evaluations, find_evaluation
from chartmine.evaluation.running.trials import Trial

__all__ = [
    "Answered",
    "Loaded",
    "Questions",
    "Trial",
    "evaluations",
    "find_evaluation",
    "load",
    "open_questions",
    "rows_by_id",
    "store_responses",
]
