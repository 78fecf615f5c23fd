"""The sentences and tables of a report on pairs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from chartmine.evaluation.report.estimates import FEW_PAPERS, Rate
from chartmine.evaluation.report.forms.cells import (
    LONGEST_NAME,
    Cell,
    Section,
    Table,
    Who,
    against_chance,
    clipped,
    filled,
    interval_text,
    number,
    short_model,
    spaced,
    value_text,
)
from chartmine.evaluation.report.forms.costs import cost_rows, cost_section
from chartmine.evaluation.report.forms.terminal import laid_out
from chartmine.twins.pairs.records import Report, Result
from chartmine.wording import counted

LEGEND = (
    "Brackets hold 95% intervals, bootstrapped by paper. In a twin test, each table counts as a paper. n is the "
    "denominator, and a rate without one is undefined. * marks a worst case, in which each paper is one "
    f"observation: there are under {FEW_PAPERS} papers, or everything scored the same."
)
EFFECTS = {"changes": "must change", "keeps": "must stay", "unanswerable": "must become unanswerable"}
_HEADINGS = {"effect": "by what the answer must do", "edit": "by edit", "chart_type": "by chart type"}
_MOST_FINDINGS = 6

Named = tuple[Who, Result]


def named(report: Report) -> list[Named]:
    """By subject. A model goes by the last part of its name, unless that would mix two evaluations up."""
    subjects = list(dict.fromkeys(one.subject for one in report.results))
    results = sorted(report.results, key=lambda one: subjects.index(one.subject))
    labels = [(short_model(one.examinee), one.condition, one.subject) for one in results]
    uses, examinees = Counter(labels), list(dict.fromkeys(one.examinee for one in results))
    found = []
    for place, (one, label) in enumerate(zip(results, labels, strict=True)):
        name = one.evaluation.name if one.evaluation and uses[label] > 1 else label[0]
        blind = not one.condition.startswith("image")
        found.append(
            (Who(clipped(name, LONGEST_NAME), label[1], examinees.index(one.examinee), blind, place), one)
        )
    return found


def _headline(who: Who, result: Result) -> str:
    rate = result.followed
    chance = f", which is {against_chance(rate)} chance ({number(rate.chance)}%)" if rate.chance else ""
    return (
        f"{who} followed the {'table' if result.condition == 'table' else 'picture'} in {value_text(rate)}% of "
        f"{counted(rate.questions, 'pair')} of {result.subject} (interval {interval_text(rate)}){chance}."
    )


def findings(report: Report) -> list[str]:
    models = [(who, one) for who, one in named(report) if one.evaluation]
    if not models:
        return [
            "No model was asked. These are the built-in responders: one reads the data, and each other has a fault."
        ]
    return [_headline(who, one) for who, one in models if one.pairs][:_MOST_FINDINGS]


def warnings(report: Report) -> Iterator[str]:
    for who, one in named(report):
        start = f"{who}, {one.subject}:"
        if one.incomplete:
            yield f"{start} pairs that lack an answer or a judge's grade are left out: {one.incomplete:,}."
        if one.unpaired:
            yield f"{start} twins without their original are left out: {one.unpaired:,}."
        if one.cut_off:
            yield f"{start} {counted(one.cut_off, 'answer')} reached the token limit."


def _rows(results: Sequence[Named], cells: Callable[[Result], Sequence[Cell]]) -> list[tuple[Cell, ...]]:
    rows: list[tuple[Cell, ...]] = []
    for subject, same in groupby(results, lambda one: one[1].subject):
        rows += [(subject,), *((who, *cells(one)) for who, one in same)]
    return rows


def _followed(results: Sequence[Named]) -> Section:
    head = ("Examinee", "Pairs, %", "Chance", "Families, %", "Requests, %")
    rows = _rows(results, lambda one: (one.followed, number(one.followed.chance), one.families, one.requests))
    lead = (
        "A pair is an original and one twin, and passes only if both are right. A family is an original with all "
        "its twins, and a request is one question on one picture. Chance is for guessing at each half."
    )
    return Section("followed", "Followed the picture", lead, [Table(head, rows)])


def _halves(results: Sequence[Named]) -> Section:
    head = ("Examinee", "Originals right, %", "Twins right, %", "Unmoved, %", "Unparsed, %")
    rows = _rows(results, lambda one: (one.originals, one.twins, one.unmoved, one.unparsed))
    lead = "Unmoved: the original was right and the answer had to change, but the twin got the same one."
    return Section("halves", "Halves", lead, [Table(head, rows)])


def _sliced(subject: str, results: Sequence[Named]) -> Table:
    rates = [{(part.by, part.name): part.followed for part in one.slices} for _, one in results]
    rows: list[tuple[Cell, ...]] = []
    for by, heading in _HEADINGS.items():
        keys = dict.fromkeys(key for found in rates for key in found if key[0] == by)
        rows += [(heading,)] if keys else []
        rows += [
            (
                EFFECTS[key[1]] if by == "effect" else spaced(key[1]),
                *(found.get(key, Rate()) for found in rates),
            )
            for key in keys
        ]
    return Table((subject, *(who for who, _ in results)), rows)


def _slices(results: Sequence[Named]) -> Section:
    tables = [_sliced(subject, list(same)) for subject, same in groupby(results, lambda one: one[1].subject)]
    lead = "The share of pairs that pass, in per cent. A figure of two chart types is in both."
    return Section("slices", "By edit and chart type", lead, tables)


def _fields(results: Sequence[Named]) -> Section:
    tables = []
    for subject, group in groupby((one for one in results if one[1].fields), lambda one: one[1].subject):
        same = list(group)
        rows: list[tuple[Cell, ...]] = [
            (name, *(one.fields[name] for _, one in same)) for name in same[0][1].fields
        ]
        tables.append(Table((subject, *(who for who, _ in same)), rows))
    lead = "The share of requests in which each field is right, in per cent. A request passes only if all five are."
    return Section("fields", "The five fields", lead, tables)


def _responders(results: Sequence[Named]) -> Section:
    tables = []
    for subject, group in groupby(results, lambda one: one[1].subject):
        same = list(group)
        edits = list(dict.fromkeys(pair.edit for pair in same[0][1].pairs))
        rows: list[tuple[Cell, ...]] = []
        for who, one in same:
            parts = [*([pair for pair in one.pairs if pair.edit == edit] for edit in edits), one.pairs]
            rows.append((who, *(f"{sum(pair.passed for pair in part):g} of {len(part)}" for part in parts)))
        tables.append(Table((subject, *(spaced(edit).capitalize() for edit in edits), "All"), rows))
    lead = "Pairs that pass. A model that fails the same edits as one of these may have its fault."
    return Section("responders", "Built-in responders", lead, tables)


def _transcriptions(report: Report) -> Section:
    tables = [Table((one.subject, "Images, %"), [*one.parts.items()]) for one in report.transcriptions]
    lead = "The images whose table the pipeline got right, before any model saw it."
    return Section("ocr", "OCR by itself", lead, tables)


def _untouched(results: Sequence[Named]) -> Section:
    real = [(who, one) for who, one in results if one.untouched.questions]
    rows = _rows(real, lambda one: (one.untouched, number(one.untouched.chance), one.followed))
    lead = "Every question on a figure as its authors drew it, with or without a twin."
    head = ("Examinee", "Score, %", "Chance", "Pairs, %")
    return Section("untouched", "Untouched real figures", lead, [Table(head, rows)])


def _costs(results: Sequence[Named]) -> Section:
    rows: list[tuple[Cell, ...]] = []
    for subject, same in groupby(results, lambda one: one[1].subject):
        part = cost_rows([(who, one.followed, one.usage) for who, one in same])
        rows += [(subject,), *part] if part else []
    return cost_section(rows, "Pairs, %")


def sections(report: Report) -> Iterator[Section]:
    every = named(report)
    models = [(who, one) for who, one in every if one.evaluation]
    paired = [(who, one) for who, one in models if one.pairs or one.incomplete]
    made = (
        *(_followed(paired), _untouched(models), _slices(paired), _halves(paired), _fields(paired)),
        _responders([(who, one) for who, one in every if not one.evaluation]),
        *(_transcriptions(report), _costs(paired)),
    )
    return filled(made)


def as_text(report: Report, width: int) -> str:
    return laid_out(findings(report), sections(report), LEGEND, width)
