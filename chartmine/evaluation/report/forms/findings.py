"""What a report shows, in a few sentences. None claims more than its interval bears."""

from collections.abc import Iterator
from itertools import islice

from chartmine.evaluation.report.forms.cells import (
    MEASURES,
    Who,
    against_chance,
    gap_text,
    names,
    number,
    value_text,
)
from chartmine.evaluation.report.records import Report

_MOST_OF_A_KIND = 3


def _best(report: Report, who: dict[str, Who]) -> Iterator[str]:
    first = report.results[0]
    name, totals, by = who[first.evaluation.evaluation_id], first.totals, first.ranked_by
    if by is None:
        return
    rate = {"total": totals.total_rate, "composite": totals.composite_rate, "score": first.score}[by]
    scale = totals.out_of if by == "total" and totals.out_of else 100
    yield (
        f"The {MEASURES[by]} of {name} is {value_text(rate, scale)} of {scale}, "
        f"which is {against_chance(rate)} chance ({number(rate.chance, scale)})."
    )
    wanted = ("examinee", first.evaluation.evaluation_id, "all" if by == "score" else by)
    for one in report.comparisons:
        gap = one.difference
        if (one.factor, one.first, one.on) == wanted and gap.value is not None:
            verb = "cannot be told from" if not gap.clear else "is ahead of" if gap.value > 0 else "is behind"
            yield f"It {verb} {who[one.second].name}: {gap_text(gap)}."
            return


def _gains(report: Report, who: dict[str, Who]) -> Iterator[str]:
    for one in report.comparisons:
        gap = one.difference
        if one.factor == "image" and gap.value is not None:
            verb = (
                "makes no clear difference to" if not gap.clear else "raises" if gap.value > 0 else "lowers"
            )
            yield f"The image {verb} the score of {who[one.first].name}: {gap_text(gap)}."


def _biases(report: Report, who: dict[str, Who]) -> Iterator[str]:
    for result in report.results:
        if favoured := [one for one in result.positions if one.excess.clear and (one.excess.value or 0) > 0]:
            top = max(favoured, key=lambda one: one.excess.value or 0)
            yield (
                f"{who[result.evaluation.evaluation_id]} favours position {top.letter}: "
                f"{value_text(top.picked)}% of its picks, and {number(top.picked.chance)}% of the keys."
            )


def findings(report: Report) -> list[str]:
    who = names(report)
    return [line for kind in (_best, _gains, _biases) for line in islice(kind(report, who), _MOST_OF_A_KIND)]
