"""How the literacy report writes its names and numbers."""

from chartmine.evaluation.report.forms.cells import (
    LONGEST_NAME,
    NOT_KNOWN,
    Who,
    clipped,
    number,
    p_text,
    spaced,
)
from chartmine.literacy.analysis.records import CellDifference, Estimate, ItemShare, Report, Term

METRICS = {
    "percent_overlap": "percentage overlap",
    "jaccard": "Jaccard index",
    "dice": "Sørensen–Dice coefficient",
    "overlap": "overlap coefficient",
}
_NAMES = {
    "percent_stacked_bar": "100% stacked bar",
    "prompt": "prompt engineering",
    "all": "all items",
    "also_anonymous": "those of experiment 5",
    "words": "key is a word",
    "numbers": "key is a number",
    "ranges": "key is a range",
    "bins": "key is a bin",
}


def name(code: str) -> str:
    return _NAMES.get(code, spaced(code))


def who(report: Report, model: str, condition: str = "") -> Who:
    place = report.models.index(model)
    return Who(clipped(model, LONGEST_NAME), condition, place, condition.startswith("no chart"), place)


def everyone(report: Report) -> list[Who]:
    return [who(report, model) for model in report.models]


def without_options(report: Report) -> list[Who]:
    return [who(report, one.model, one.label) for one in report.free_answers]


def subject(term: Term | ItemShare | CellDifference) -> str:
    return ", ".join(name(code) for code in (term.chart_type, term.task) if code)


def variable(term: Term) -> str:
    shown = {True: "chart shown", False: "no chart", None: ""}[term.shown]
    return " × ".join(filter(None, (subject(term), clipped(term.model or "", LONGEST_NAME), shown)))


def percent(share: float | None) -> str:
    return NOT_KNOWN if share is None else number(share)


def size(value: float | None) -> str:
    if value is None:
        return NOT_KNOWN
    return f"{value:,.2f}" if value < 1e6 else f"{value:.1e}"


def estimate(one: Estimate, scale: int = 1) -> str:
    value, low, high = (number(end, scale, signed=True) for end in (one.value, one.low, one.high))
    return f"{value} ({low} to {high})"


def verdict(one: Estimate) -> str:
    return f"{'clear' if one.clear else 'not clear'}, {p_text(one.p)}"
