"""Reports on evaluations: totals, slices, comparisons and misses, each rate with its denominator and interval."""

from chartmine.evaluation.report.difficulty import store_difficulty
from chartmine.evaluation.report.making import images, report, sittings
from chartmine.evaluation.report.records import Report
from chartmine.evaluation.report.rows import scored_answers
from chartmine.evaluation.report.totals import composite

__all__ = ["Report", "composite", "images", "report", "scored_answers", "sittings", "store_difficulty"]
