"""Answers some questions on bar charts from their words and a plain table, with no part of the product."""

import re

TEMPLATES = (
    "value_at",
    "gap",
    "extreme_value",
    "value_range",
    "best_of_few",
    "extreme_name",
    "second_extreme",
)
_NAME = "“([^”]*)”"


def _truth(template, text, table):
    """`table` is by series, then by category."""
    said = re.findall(_NAME, text)
    series = [name for name in said if name in table] or list(table)
    places = [name for name in said if name not in table] or list(table[series[0]])
    values = [table[one][place] for one in series for place in places]
    top = re.search(r"high(er|est)|larg(er|est)|maximum", text) is not None
    if template == "value_at":
        (value,) = values
        return value
    if template in ("gap", "value_range"):
        return max(values) - min(values)
    if template == "extreme_value":
        return max(values) if top else min(values)
    ranked = sorted(zip(values, series if len(places) == 1 else places, strict=True), reverse=top)
    return ranked[template == "second_extreme"][1]


def check_key(question, answer, tolerance, table):
    text = question.question
    if question.format != "true_false":
        truth = _truth(question.template, text, table)
        if isinstance(truth, str):
            assert answer == truth, text
        elif question.options:
            numbers = [option for option in question.options if option[-1].isdigit()]
            assert answer == min(numbers, key=lambda option: abs(float(option) - truth)), text
        else:
            assert abs(float(answer) - truth) <= tolerance / 3, text
    elif ends := re.search(r"is between (\S+) and (\S+)\.$", text):
        assert answer == str(float(ends[1]) < _truth(question.template, text, table) < float(ends[2])), text
    else:
        claim = re.search(rf"{_NAME} (?:has|shows|comes) ", text) or re.search(rf"est for {_NAME}\.$", text)
        rest = text[: claim.start(1) - 1] + text[claim.end(1) + 1 :]
        assert answer == str(claim[1] == _truth(question.template, rest, table)), text
