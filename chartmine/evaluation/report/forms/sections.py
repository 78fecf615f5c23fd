"""The tables of a report."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import get_args

from msgspec import structs

from chartmine.evaluation.report.estimates import Rate
from chartmine.evaluation.report.forms.breakdowns import parts, slices
from chartmine.evaluation.report.forms.cells import (
    MEASURES,
    NOT_KNOWN,
    Cell,
    Points,
    Section,
    Table,
    Who,
    condition_text,
    filled,
    names,
    number,
    p_text,
    spaced,
    subject,
)
from chartmine.evaluation.report.forms.costs import cost_rows, cost_section
from chartmine.evaluation.report.records import Comparison, Factor, Outcome, Report, Result, Scope
from chartmine.evaluation.scoring import FULL_MARKS
from storage.records.figures import ASKED_KINDS

_MOST_PAIRS = 15
"""All the pairs of six examinees. With more, only neighbours on a board are shown."""
_SCOPES: dict[Scope, str] = {
    "total": "exam total, as a percentage",
    "composite": "composite",
    "all": "score",
    "needs_text": "score on the questions that need text",
}
_Names = dict[str, Who]


def _who(result: Result, who: _Names) -> Who:
    return who[result.evaluation.evaluation_id]


def _board_heading(first: Result) -> str:
    points = f", {first.totals.out_of:,} points" if first.totals.out_of else ""
    ranked = f". Ranked by {MEASURES[first.ranked_by]}" if first.ranked_by else ""
    return f"{subject(first.evaluation)}{points}: {condition_text(first.evaluation.condition)}{ranked}"


def _standing(result: Result, who: _Names, exams: bool) -> tuple[Cell, ...]:
    totals, score = result.totals, result.score
    total = Points(totals.total_rate, totals.out_of) if totals.out_of else NOT_KNOWN
    return (
        str(result.rank or NOT_KNOWN),
        structs.replace(_who(result, who), condition=""),
        *([total] if exams else []),
        totals.composite_rate,
        score,
        *(number(score.chance), f"{score.questions:,}", f"{score.papers:,}"),
    )


def _leaderboard(report: Report, who: _Names) -> Section:
    exams = any(result.evaluation.exam for result in report.results)
    rows: list[tuple[Cell, ...]] = []
    for _, same in groupby(report.results, lambda result: result.board):
        board = list(same)
        rows += [(_board_heading(board[0]),), *(_standing(result, who, exams) for result in board)]
    head = (
        "#",
        "Examinee",
        *(["Exam total"] if exams else []),
        "Composite",
        "Score, %",
        "Chance",
        "n",
        "Papers",
    )
    lead = (
        "The composite is the mean of choice %, true/false % and open points × 20. "
        "The score is the mean credit of a question."
    )
    why = tuple(
        f"{_who(one, who)} has no composite: {one.totals.undefined}."
        for one in report.results
        if one.totals.undefined
    )
    return Section("scores", "Scores", lead, [Table(head, rows, denominators=False, labels=2)], why)


def _verdict(one: Comparison) -> str:
    assert one.difference.p is not None
    return f"{'clear' if one.difference.clear else 'not clear'}, {p_text(one.difference.p)}"


def _paired(found: Sequence[Comparison], who: _Names, first: str, second: str) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for on, heading in _SCOPES.items():
        if part := [one for one in found if one.on == on]:
            rows += [(heading,)] if len(part) < len(found) else []
            rows += [
                (
                    who[one.first],
                    who[one.second],
                    one.difference,
                    f"{one.better:,} : {one.worse:,}",
                    _verdict(one),
                )
                for one in part
            ]
    return Table((first, second, "Difference, % points", "Won : lost", "Verdict"), rows, labels=2)


_FACTORS: dict[Factor, tuple[str, str, str, str]] = {
    "examinee": ("Head to head", "On the questions that both answered.", "Examinee", "Against"),
    "image": ("Gain over no image", "The same questions, with and without the figure.", "With", "Without"),
    "text": (
        "Gain from the caption and context",
        "The same questions, held to the full key on both sides.",
        "With more text",
        "With less",
    ),
    "options": ("Gain from the options", "The same choice questions, put both ways.", "With", "Without"),
}


def _comparisons(report: Report, who: _Names) -> Iterator[Section]:
    neighbours = set(pairwise(who))
    for factor, (title, lead, first, second) in _FACTORS.items():
        found = [one for one in report.comparisons if one.factor == factor]
        notes: tuple[str, ...] = ()
        if factor == "examinee" and (pairs := sum(one.on == "all" for one in found)) > _MOST_PAIRS:
            notes = (f"Only neighbours are shown. The JSON form has all {pairs:,} pairs.",)
            found = [one for one in found if (one.first, one.second) in neighbours]
        if found:
            yield Section(factor, title, lead, [_paired(found, who, first, second)], notes)


def _withheld(report: Report, who: _Names) -> Section:
    rows: list[tuple[Cell, ...]] = [
        (_who(one, who), found.abstained, found.full_key, found.all_full_key)
        for one in report.results
        if (found := one.withheld_text)
    ]
    ablation: list[tuple[Cell, ...]] = [
        (_who(one, who), *(Points(kind.open_with_text, FULL_MARKS) for kind in one.kinds))
        for one in report.results
        if rows and any(kind.open_with_text.questions for kind in one.kinds)
    ]
    tables = [
        Table(("Examinee", "Abstained, %", "Full key, %", "Full key, all questions, %"), rows),
        Table(
            (
                "Open questions that need text",
                *(f"{spaced(kind).capitalize()}s, full key" for kind in ASKED_KINDS),
            ),
            ablation,
        ),
    ]
    lead = (
        "Some questions need text that was not shown, so the score counts an abstention on them as right. "
        "Against the full key it is wrong."
    )
    return Section("withheld", "Withheld text", lead, tables)


def _outcomes(report: Report, who: _Names) -> Section:
    kinds = [kind for kind in get_args(Outcome) if any(result.outcomes[kind] for result in report.results)]
    missing = any(result.unanswered for result in report.results)
    counts: list[tuple[Cell, ...]] = [
        (_who(one, who), *(f"{one.outcomes[kind]:,}" for kind in kinds), *([f"{one.unanswered:,}"] * missing))
        for one in report.results
    ]
    head = ("Examinee", *(spaced(kind).capitalize() for kind in kinds), *(["Missing"] * missing))
    rates: list[tuple[Cell, ...]] = [
        (_who(one, who), one.unparsed, one.cut_off) for one in report.results if one.answers
    ]
    tables = [Table(head, counts), Table(("Examinee", "Unparsed, %", "Reached the token limit, %"), rates)]
    lead = "A response that gives no one answer counts as wrong. None is guessed at."
    judges = sorted({judge for result in report.results for judge in result.judges})
    notes = (f"Open answers that no rule can score were judged by {', '.join(judges)}.",) if judges else ()
    return Section("answers", "Outcomes", lead, tables, notes)


def _free_answers(report: Report, who: _Names) -> Section:
    def table(title: str, rates: list[tuple[Who, dict[str, Rate]]]) -> Table:
        rows: list[tuple[Cell, ...]] = [
            (name, *found.values()) for name, found in rates if any(one.questions for one in found.values())
        ]
        return Table((title, *(f"{spaced(name).capitalize()}, %" for name in rates[0][1])), rows)

    free = [(_who(result, who), result.free_answers) for result in report.results]
    numbers: list[tuple[Cell, ...]] = [
        (name, f"{one.numbers:,}", number(one.median_relative_error))
        for name, one in free
        if one.median_relative_error is not None
    ]
    tables = [
        table("Wrong answers", [(name, one.errors) for name, one in free]),
        Table(("Numbers", "Answers", "Median relative error, %"), numbers),
        table("Ranges", [(name, one.ranges) for name, one in free]),
    ]
    lead = "A wrong answer of the kind that was asked for is in none of the four classes."
    return Section("free", "Free answers", lead, tables)


def _positions(report: Report, who: _Names) -> Section:
    rows: list[tuple[Cell, ...]] = []
    for result in report.results:
        rows += [(_who(result, who),)] if result.positions else []
        rows += [
            (one.letter, number(one.picked.chance), one.picked, one.excess, one.score)
            for one in result.positions
        ]
    head = ("Position", "Keys, %", "Picks, %", "Picks less keys, % points", "Score when the key is here, %")
    lead = (
        "Whoever goes by the options' words picks a position as often as the key stands there. "
        "The rotated condition measures this best."
    )
    return Section("positions", "Position bias", lead, [Table(head, rows)])


def _consistency(report: Report, who: _Names) -> Section:
    rows: list[tuple[Cell, ...]] = [
        (_who(result, who), one.over, one.same, one.always_right)
        for result in report.results
        for one in result.consistency
    ]
    head = ("Examinee", "Over", "One answer every time, %", "Right every time, %")
    return Section(
        "consistency", "Consistency", "Of the questions that were put more than once.", [Table(head, rows)]
    )


def _usage(report: Report, who: _Names) -> Section:
    return cost_section(cost_rows([(_who(one, who), one.score, one.usage) for one in report.results]))


def sections(report: Report) -> Iterator[Section]:
    who = names(report)
    rest = (_withheld, parts, slices, _positions, _consistency, _outcomes, _free_answers, _usage)
    return filled(
        (_leaderboard(report, who), *_comparisons(report, who), *(make(report, who) for make in rest))
    )
