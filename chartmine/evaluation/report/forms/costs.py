"""The table of what answers took in money, tokens and time."""

from collections.abc import Sequence

from chartmine.evaluation.report.estimates import Rate
from chartmine.evaluation.report.forms.cells import NOT_KNOWN, Cell, Section, Table, Who
from chartmine.evaluation.report.records import Usage


def _shown(value: float | None, form: str, unit: str = "") -> str:
    return NOT_KNOWN if value is None else f"{unit}{value:{form}}"


def cost_rows(spent: Sequence[tuple[Who, Rate, Usage]]) -> list[tuple[Cell, ...]]:
    cents = ",.4f" if any(0 < (usage.cost or 0) < 1 for *_, usage in spent) else ",.2f"
    return [
        (
            name,
            score,
            *(_shown(dollars, cents, "$") for dollars in (usage.cost, usage.cost_per_1000)),
            *(_shown(tokens, ",") for tokens in (usage.input_tokens, usage.output_tokens)),
            *(_shown(seconds, ".2f") for seconds in (usage.median_seconds, usage.p95_seconds)),
        )
        for name, score, usage in spent
        if usage.timed or usage.cost is not None or usage.input_tokens is not None
    ]


def cost_section(rows: list[tuple[Cell, ...]], measure: str = "Score, %") -> Section:
    head = ("Examinee", measure, "Cost", "Per 1,000", "Tokens in", "Out", "Median, s", "p95, s")
    return Section(
        "cost", "Cost and latency", "Seconds are for one answer. A dash is not known.", [Table(head, rows)]
    )
