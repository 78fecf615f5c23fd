"""The literacy report as plain text."""

from chartmine.evaluation.report.estimates import FEW_PAPERS
from chartmine.evaluation.report.forms.terminal import laid_out
from chartmine.literacy.analysis.forms.findings import findings
from chartmine.literacy.analysis.forms.sections import sections
from chartmine.literacy.analysis.records import Report

_LEGEND = (
    "Brackets hold 95% intervals. Those of rates are bootstrapped by item, and * marks a worst case: there are "
    f"under {FEW_PAPERS} items, or all scored the same. --json and --html have every item, coefficient and test."
)


def as_text(report: Report, width: int) -> str:
    return laid_out(findings(report), sections(report), _LEGEND, width)
