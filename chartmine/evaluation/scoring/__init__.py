"""From a raw response and its key to a score: by rule where a rule can tell, else by a judge or a person."""

from chartmine.evaluation.scoring.grades import Case, Grade, Grades
from chartmine.evaluation.scoring.mistakes import ErrorClass
from chartmine.evaluation.scoring.rules import FULL_MARKS, Score, score

__all__ = ["FULL_MARKS", "Case", "ErrorClass", "Grade", "Grades", "Score", "score"]
