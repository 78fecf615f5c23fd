"""The literacy report as one HTML file, with no script and nothing to fetch."""

from pathlib import Path

from chartmine.evaluation.report.forms.page import Page, rendered
from chartmine.literacy.analysis.forms import accuracy, plots, regression, words
from chartmine.literacy.analysis.forms.findings import findings
from chartmine.literacy.analysis.forms.sections import sections
from chartmine.literacy.analysis.records import Report

# The paper's Table 2 colours a share that is further than this from that of people.
_CLOSE = 0.05


def _beside_people(share: float, people: float) -> str:
    lead = round(share - people, 6)
    return "close" if abs(lead) <= _CLOSE else "above" if lead > 0 else "below"


def as_page(report: Report) -> Page:
    return rendered(
        Path(__file__).with_name("templates") / "literacy.html",
        report=report,
        findings=list(findings(report)),
        sections=list(sections(report)),
        accuracy=accuracy,
        regression=regression,
        figures=plots,
        words=words,
        beside_people=_beside_people,
    )
