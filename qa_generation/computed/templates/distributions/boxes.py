"""Medians, quartiles, whiskers and outliers."""

from functools import partial
from itertools import pairwise
from random import Random

from msgspec.structs import replace

from qa_generation.computed.facts import BLANK, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.marks.chances import draw_count
from qa_generation.computed.templates.marks.contests import Contest, extreme, ranked
from qa_generation.computed.templates.marks.lineups import Item, Lineup, lineup_of
from qa_generation.computed.view import Shown

# Pixels: a median nearer than this to the box's edge merges with it.
_MERGED = 2.0
# Pixels between two outliers, or one and its whisker, below which they may be seen as one.
_APART = 10.0
# More outliers than this are a test of patience.
_MOST_COUNTED = 7
# Boxes have no common baseline, so their lengths must differ by this many margins.
_LENGTH_MARGINS = 2.0


def boxes_of(shown: Shown) -> list[Lineup]:
    return [lineup_of(shown, "box")] if any(one.mark == "box" for one in shown.panel.series) else []


def _median(lineup: Lineup, item: Item) -> float | None:
    """Its level, unless it has merged with an edge of a box that is too long for either edge to do."""
    ruler = lineup.scale.ruler
    level, edges = (
        ruler.level(item.value),
        [ruler.level(edge) for edge in item.spread.quartiles] if item.spread else [],
    )
    merged = any(abs(level - edge) < _MERGED for edge in edges) and edges[1] - edges[0] > ruler.error
    return None if merged else level


def _box_length(lineup: Lineup, item: Item) -> float | None:
    scale = lineup.scale
    if item.spread is None or scale.ruler.log or not all(map(scale.shows, item.spread.quartiles)):
        return None
    low, high = map(scale.ruler.level, item.spread.quartiles)
    return high - low


def _medians(lineup: Lineup, rng: Random) -> Contest:
    return lineup.draw_contest(f"median {lineup.scale.label or 'value'}", partial(_median, lineup), rng)


def _lengths(lineup: Lineup, rng: Random) -> Contest:
    contest = lineup.draw_contest("interquartile range", partial(_box_length, lineup), rng)
    return replace(contest, margin=_LENGTH_MARGINS * contest.margin, degrees=("largest", "smallest"))


def box_median(lineup: Lineup, rng: Random) -> Fact | None:
    item = rng.choice(lineup.items)
    amount, subject = lineup.scale.amount(item.value), f"median {lineup.scale.label or 'value'} {item.where}"
    if amount is None or _median(lineup, item) is None:
        return None
    question = rng.choice((f"roughly what is the {subject}", f"what is the approximate {subject}"))
    return Fact(question, f"the {subject} is {BLANK}", amount, "median", (item.cited,))


def extreme_median(lineup: Lineup, rng: Random) -> Fact | None:
    return extreme(_medians(lineup, rng), rng)


def median_rank(lineup: Lineup, rng: Random) -> Fact | None:
    return ranked(_medians(lineup, rng), rng)


def box_length_rank(lineup: Lineup, rng: Random) -> Fact | None:
    return ranked(_lengths(lineup, rng), rng)


def median_of_longest(lineup: Lineup, rng: Random) -> Fact | None:
    lengths = [(_box_length(lineup, item), item) for item in lineup.items]
    known = sorted(
        ((length, item) for length, item in lengths if length is not None), key=lambda pair: -pair[0]
    )
    if not lineup.whole or len(known) < max(len(lengths), 2):
        return None
    (longest, item), (second, _) = known[:2]
    amount = lineup.scale.amount(item.value)
    if (
        amount is None
        or _median(lineup, item) is None
        or longest - second < _LENGTH_MARGINS * lineup.scale.margin
    ):
        return None
    box = rng.choice(
        ("the box with the largest interquartile range", "the box whose quartiles are furthest apart")
    )
    subject = f"the median {lineup.scale.label or 'value'} of {box}"
    return Fact(
        f"roughly what is {subject}", f"{subject} is {BLANK}", amount, "median_of_max_iqr", (item.cited,)
    )


def whisker_span(lineup: Lineup, rng: Random) -> Fact | None:
    item = rng.choice(lineup.items)
    amount = lineup.scale.length(*item.spread.whiskers) if item.spread else None
    if amount is None:
        return None
    box = f"the box {item.where}"
    subject = f"the distance from the end of one whisker to the end of the other on {box}"
    questions = (f"roughly what is {subject}", f"about how far apart are the two whisker ends of {box}")
    return Fact(rng.choice(questions), f"{subject} is {BLANK}", amount, "whisker_range", (item.cited,))


def _outliers(lineup: Lineup, item: Item) -> tuple[float, ...]:
    """None are given where dots that were read apart from the box, or not at all, could be its outliers too."""
    panel = lineup.shown.panel
    if item.spread is None or not panel.complete or any(one.mark != "box" for one in panel.series):
        return ()
    return item.spread.outliers if all(map(lineup.scale.shows, item.spread.outliers)) else ()


def count_outliers(lineup: Lineup, rng: Random) -> Fact | None:
    cases = []
    for item in lineup.items:
        if item.spread and 0 < len(outliers := _outliers(lineup, item)) <= _MOST_COUNTED:
            levels = sorted(map(lineup.scale.ruler.level, outliers))
            ends = [lineup.scale.ruler.level(end) for end in item.spread.whiskers]
            clear = all(abs(level - end) >= _APART / 2 for level in levels for end in ends)
            if clear and all(high - low >= _APART for low, high in pairwise(levels)):
                cases.append((len(outliers), item))
    drawn = draw_count(cases, rng)
    if drawn is None:
        return None
    pick, item = drawn
    box = f"the box {item.where}"
    questions = (f"how many outliers does {box} have", f"how many points lie beyond the whiskers of {box}")
    claim = f"the number of outliers drawn for {box} is {BLANK}"
    return Fact(rng.choice(questions), claim, pick, "count_outliers", (item.cited,))


def furthest_outlier(lineup: Lineup, rng: Random) -> Fact | None:
    item, scale = rng.choice(lineup.items), lineup.scale
    outliers = _outliers(lineup, item)
    if not outliers:
        return None
    top = rng.choice(outliers) > item.value
    amount = scale.amount(max(outliers) if top else min(outliers))
    subject = f"the {scale.label or 'value'} of the {scale.degrees[not top]} outlier of the box {item.where}"
    question = rng.choice((f"roughly what is {subject}", f"what, approximately, is {subject}"))
    operation = "max_outlier" if top else "min_outlier"
    return Fact(question, f"{subject} is {BLANK}", amount, operation, (item.cited,)) if amount else None


TEMPLATES = (
    Template(box_median, "information_extraction", "retrieve_value"),
    Template(extreme_median, "pattern_recognition", "find_extremum"),
    Template(median_rank, "pattern_recognition", "make_comparisons", steps=2),
    Template(box_length_rank, "pattern_recognition", "determine_range", steps=2),
    Template(median_of_longest, "compositional_reasoning", "determine_range", steps=2),
    Template(whisker_span, "compositional_reasoning", "determine_range", steps=2),
    Template(count_outliers, "counting", "find_anomalies"),
    Template(furthest_outlier, "information_extraction", "find_anomalies", steps=2),
)
