"""A second opinion on every item, from its words and its chart's data alone.

Each solver gives the answer, and asserts that the eye could tell: margins are shares of the value axis.
"""

import re

import numpy as np
from scipy import stats

from chartmine.literacy.outlines import states


def span(chart):
    return chart.y_ticks[-1] - chart.y_ticks[0] if chart.y_ticks else 100


def mentioned(names, text):
    """In the order of the text."""
    found = [
        (m.start(), name) for name in names if name for m in re.finditer(rf"{re.escape(name)}(?!\w)", text)
    ]
    return [name for _, name in sorted(found)]


def numbers(text):
    return [float(one) for one in re.findall(r"\d+(?:\.\d+)?", text)]


def table(chart, series=None):
    return {mark.x: mark.y for mark in chart.marks if series in (None, mark.series)}


def series_table(chart, text):
    return table(chart, *mentioned(chart.series, text)[:1])


def lookup(chart, text):
    (name,) = mentioned(chart.positions, text)
    return series_table(chart, text)[name]


def winner(values, sign, margin):
    first, second, *_ = sorted(values, key=lambda name: -sign * values[name])
    assert abs(values[first] - values[second]) >= margin
    return first


def extreme(chart, text):
    sign = -1 if re.search("lowest|smallest", text) else 1
    return winner(series_table(chart, text), sign, 0.049 * span(chart))


def extent(chart, text):
    values = [mark.y for mark in chart.marks]
    return min(values), max(values)


def trend(chart, text):
    first, last = map(chart.positions.index, mentioned(chart.positions, text))
    steps = np.diff(list(series_table(chart, text).values())[first : last + 1])
    if not steps.any():
        return "steady"
    assert abs(steps.sum()) >= 0.15 * span(chart)
    assert (steps * np.sign(steps.sum()) >= 0.024 * span(chart)).all()
    return "rising" if steps.sum() > 0 else "falling"


def above(first, second, margin):
    assert abs(first - second) >= margin
    return first > second


def far_above(first, second):
    return above(np.log(first), np.log(second), np.log(1.99))


def compared(chart, text):
    return above(*map(series_table(chart, text).get, mentioned(chart.positions, text)), 0.06 * span(chart))


def difference(chart, text):
    first, second = map(table(chart).get, mentioned(chart.positions, text))
    return abs(first - second)


def slower(chart, text):
    level = lookup(chart, text)
    return sum(
        above(level, m.y, 0.049 * span(chart)) for m in chart.marks if m.x not in mentioned([m.x], text)
    )


def share(chart, text):
    (city,) = mentioned(chart.positions, text)
    return 100 * lookup(chart, text) / sum(mark.y for mark in chart.marks if mark.x == city)


def ratios(chart, text):
    top, bottom = (table(chart, name) for name in mentioned(chart.series, text))
    return [top[x] / bottom[x] for x in mentioned(chart.positions, text)]


def always(chart, text):
    first, second = (table(chart, name) for name in mentioned(chart.series, text))
    years = [above(first[x], second[x], 0.06 * span(chart)) for x in chart.positions]
    return all(years)


def bin_counts(chart, text):
    edges = numbers(text)
    return [
        m.y
        for low, high in zip(edges[::2], edges[1::2], strict=True)
        for m in chart.marks
        if low < m.x < high
    ]


def tallest_bin(chart, text):
    middle = extreme(chart, text)
    return max(e for e in chart.x_ticks if e < middle), min(e for e in chart.x_ticks if e > middle)


def weights(chart, height):
    near = [mark for mark in chart.marks if abs(mark.x - height) < 1.4]
    assert {mark.x for mark in near} == {height} and height in chart.x_ticks
    return [mark.y for mark in near]


def weight(chart, text):
    (only,) = weights(chart, *numbers(text))
    return only


def alike(chart, text):
    height, limit = numbers(text)
    found = weights(chart, height)
    assert len(found) > 2
    return above(limit, np.ptp(found), 0.05 * span(chart))


def outlier(chart):
    x, y = np.array([(mark.x, mark.y) for mark in chart.marks]).T
    line = stats.theilslopes(y, x, method="joint")
    off = np.abs(y - line.slope * x - line.intercept)
    assert off.max() >= 1.8 * np.sort(off)[-2]
    return chart.marks[off.argmax()]


def group(chart, x, y, reach, many, few):
    wide = chart.x_ticks[-1] - chart.x_ticks[0]
    gaps = np.array([np.hypot((m.x - x) / wide, (m.y - y) / span(chart)) for m in chart.marks])
    assert (gaps < reach).sum() >= many or (gaps < 2 * reach).sum() <= few
    return (gaps < reach).sum() >= many


def slope(xs, ys):
    r = np.corrcoef(xs, ys)[0, 1]
    assert abs(r) > 0.7
    return r


def metro(chart, text):
    return [mark for name in mentioned(chart.series, text) for mark in chart.marks if mark.series == name]


def colour_class(chart, label):
    assert next(state for state in states() if state.label == label).outline.area > 70_000
    assert table(chart)[label] not in chart.y_ticks
    return int(np.searchsorted(chart.y_ticks, table(chart)[label]))


def rate(chart, text):
    at = colour_class(chart, *mentioned(chart.positions, text))
    return chart.y_ticks[at - 1], chart.y_ticks[at]


def darkest(chart, text):
    return winner({x: np.searchsorted(chart.y_ticks, y) for x, y in table(chart).items()}, 1, 1)


def nested(chart, text):
    (site,), (category,) = mentioned(chart.positions, text), mentioned(chart.series, text)
    return site in table(chart, category)


_BY_CHART = (
    (lookup, extreme, extent, trend, difference),
    (lookup, extreme, extent, slower),
    (lookup, share, extreme, compared, lambda c, t: far_above(*ratios(c, t))),
    (lookup, extreme, compared),
    (lookup, extreme, compared),
    (lambda c, t: bin_counts(c, t)[0], tallest_bin, lambda c, t: above(*bin_counts(c, t), 0.06 * span(c))),
    (
        weight,
        lambda c, t: winner({m.x: m.x for m in c.marks}, 1, 1.9),
        extent,
        lambda c, t: outlier(c).x,
        lambda c, t: group(c, *numbers(t)[-2:], reach=0.06, many=20, few=0),
        lambda c, t: slope([m.x for m in c.marks], [m.y for m in c.marks]) < 0,
        alike,
    ),
    (lookup, extreme, extent, trend),
    (lookup, lambda c, t: ratios(c, t)[0], extreme, trend, compared, always),
    (
        lambda c, t: metro(c, t)[0].y,
        lambda c, t: winner({m.series: m.x for m in c.marks}, 1, 50),
        extent,
        lambda c, t: outlier(c).series,
        lambda c, t: group(c, *numbers(t), reach=0.075, many=4, few=0),
        lambda c, t: slope([m.x for m in c.marks], [m.size for m in c.marks]) > 0,
        lambda c, t: far_above(*(m.size for m in metro(c, t))),
    ),
    (rate, darkest, lambda c, t: above(*(colour_class(c, x) for x in mentioned(c.positions, t)), 2)),
    (
        lambda c, t: winner({x: np.log(y) for x, y in table(c).items()}, 1, np.log(1.6)),
        lambda c, t: far_above(*map(table(c).get, mentioned(c.positions, t))),
        nested,
    ),
)
SOLVERS = [solver for chart in _BY_CHART for solver in chart]
