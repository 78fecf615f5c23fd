"""The few sentences that a reader should take away."""

from collections.abc import Iterator

from chartmine.evaluation.report.forms.cells import gap_text, value_text
from chartmine.literacy.analysis.forms import words
from chartmine.literacy.analysis.published import GEMINI, GPT_4, PEOPLE
from chartmine.literacy.analysis.records import Report
from chartmine.wording import counted

_THINGS = {"chart": "The chart makes", "options": "The options make", "names": "Real-world names make"}


def findings(report: Report) -> Iterator[str]:
    whole = report.accuracy[0].slices[0]
    for one in report.standings:
        score, lead = whole.models[one.model], one.over_chance
        side = ("above" if (lead.value or 0) > 0 else "below") if lead.clear else "not clear of"
        yield (
            f"With the chart and options, {words.who(report, one.model)} is right {value_text(score)}% of the time, "
            f"which is {side} chance ({words.percent(score.chance)}%). It beats people on {one.above_people} of "
            f"{counted(one.items, 'item')}, and chance on {one.above_chance}."
        )
    if report.standings:
        people, gpt, gemini = (words.percent(whole.published[name]) for name in (PEOPLE, GPT_4, GEMINI))
        yield f"In the paper, people average {people}% over the items, GPT-4 {gpt}% and Gemini {gemini}%."
    for gain in report.gains:
        for model, found in gain.models.items():
            if gain.name in _THINGS and found.questions and (found.clear or gain.name == "chart"):
                amount = "a clear" if found.clear else "no clear"
                yield f"{_THINGS[gain.name]} {amount} difference to {words.who(report, model)}: {gap_text(found)}."
