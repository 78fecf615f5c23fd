"""What a report shows, in a few sentences. None claims more than its interval bears."""

from collections.abc import Iterator
from itertools import islice

from chartmine.evaluation.report.estimates import Rate
from chartmine.evaluation.report.forms.cells import Who, interval_text, names, number, value_text
from chartmine.evaluation.report.records import Report

_MOST_OF_A_KIND = 3


def _points(gap: Rate) -> str:
    return f"{value_text(gap)} points, interval {interval_text(gap)}"


def _best(report: Report, who: dict[str, Who]) -> Iterator[str]:
    first = report.results[0]
    score, name = first.score, who[first.evaluation.evaluation_id]
    if score.low is None or score.high is None or score.chance is None:
        return
    side = "above" if score.low > score.chance else "below" if score.high < score.chance else "not clear of"
    yield f"{name} scores {value_text(score)}%, which is {side} chance ({number(score.chance)}%)."
    for one in report.comparisons:
        gap = one.difference
        if (one.factor, one.first) == ("examinee", first.evaluation.evaluation_id) and gap.value is not None:
            verb = "cannot be told from" if not gap.clear else "is ahead of" if gap.value > 0 else "is behind"
            yield f"It {verb} {who[one.second].name} on the questions that both answered: {_points(gap)}."
            return


def _gains(report: Report, who: dict[str, Who]) -> Iterator[str]:
    for one in report.comparisons:
        gap = one.difference
        if one.factor == "image" and gap.value is not None:
            verb = (
                "makes no clear difference to" if not gap.clear else "helps" if gap.value > 0 else "hinders"
            )
            yield f"The image {verb} {who[one.first].name}: {_points(gap)}."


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
