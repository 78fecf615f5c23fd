"""The report's sections in order, and those on free answers and cost."""

from collections.abc import Iterator

from chartmine.evaluation.report.forms.cells import NOT_KNOWN, UNDEFINED, Cell, Section, Table
from chartmine.literacy.analysis import published
from chartmine.literacy.analysis.forms import accuracy, regression, words
from chartmine.literacy.analysis.published import GEMINI, GPT_4, PEOPLE
from chartmine.literacy.analysis.records import RelativeError, Report


def _relative_error(one: RelativeError | None) -> tuple[str, str, str]:
    if not one:
        return UNDEFINED, UNDEFINED, "0"
    interval = "" if one.low is None else f" ({words.size(one.low)} to {words.size(one.high)})"
    return words.size(one.mean) + interval, words.size(one.median), f"{one.numbers:,}"


def _free_answers(report: Report) -> Section:
    if not (found := report.free_answers):
        return Section("free", "Without options", "This is undefined without experiment 3 or 4.", [])
    means, medians, counts = zip(*(_relative_error(one.relative_error) for one in found), strict=True)
    ranges = (sum(box.ranges for box in one.boxes if box.metric == "jaccard") for one in found)
    rows: list[tuple[Cell, ...]] = [("Error classes, % of all answers",)]
    for name, share in (published.ERRORS | {"any": sum(published.ERRORS.values())}).items():
        rows.append((words.name(name), *(one.errors[name] for one in found), words.percent(share)))
    rows += [
        ("Relative error of a number",),
        ("mean", *means, words.size(published.RELATIVE_ERROR)),
        ("median", *medians, NOT_KNOWN),
        ("numbers given", *counts, NOT_KNOWN),
        ("Overlap of a range with its key, %",),
    ]
    for name, label in words.METRICS.items():
        rows.append((label, *(one.ranges[name] for one in found), NOT_KNOWN))
    rows.append(("ranges given", *(f"{count:,}" for count in ranges), NOT_KNOWN))
    head: tuple[Cell, ...] = ("", *words.without_options(report), "The paper")
    lead = "Experiments 3 and 4. The paper's figures are of both its models, with and without the chart."
    return Section("free", "Without options", lead, [Table(head, rows, denominators=False)])


def _dollars(amount: float | None) -> str:
    return NOT_KNOWN if amount is None else f"${amount:,.{4 if 0 < amount < 1 else 2}f}"


def _cost(report: Report) -> Section:
    rows: list[tuple[Cell, ...]] = [
        (
            words.who(report, one.model, one.label),
            f"{one.answers:,}",
            *map(_dollars, (one.usage.cost, one.cost_per_test)),
            *map(words.size, (one.mean_seconds, one.usage.median_seconds, one.usage.p95_seconds)),
            f"{one.outliers:,}" if one.usage.timed else NOT_KNOWN,
        )
        for one in report.spending
    ]
    head = ("Model", "Answers", "Cost", "Per 53 items", "Mean, s", "Median, s", "p95, s", "Outliers")
    lead = (
        f"Seconds are for one answer. As in the paper, the mean leaves out those over {published.OUTLIER_SECONDS} s. "
        "A dash is not known."
    )
    dollars, seconds = published.DOLLARS_A_TEST, published.SECONDS
    note = (
        f"In the paper, 53 items cost about ${dollars[PEOPLE]:.2f} for a person and ${dollars[GPT_4]:.2f} for GPT-4. "
        f"With a chart, GPT-4 took {seconds[GPT_4]} s an answer and Gemini {seconds[GEMINI]} s. People were allowed "
        f"{published.SECONDS_FOR_PEOPLE} s."
    )
    return Section("cost", "Cost and latency", lead, [Table(head, rows, denominators=False)], (note,))


def sections(report: Report) -> Iterator[Section]:
    yield accuracy.overview(report)
    yield from accuracy.comparisons(report)
    yield from regression.sections(report)
    yield _free_answers(report)
    yield _cost(report)
