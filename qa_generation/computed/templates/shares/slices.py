"""A pie is a contest of its slices. Shares are judged by angle, since a reading does not say if they are printed."""

from random import Random

from qa_generation.computed.facts import BLANK, Amount, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.numbers import Gauge
from qa_generation.computed.templates.marks.contests import Contest, Entry, extreme, ranked
from qa_generation.computed.view import Shown, Unaskable
from qa_generation.computed.view.labels import distinct, quoted

# Pixels across, below which a pie's labels and angles cannot be made out.
_SMALLEST_PIE = 80.0
# Percentage points: the error of judging one angle, and two together, and the gap at which two plainly differ.
_ERROR = 3.0
_ERROR_OF_TWO = 4.0
_MARGIN = 4.0
# Percent: a thinner slice could be answered with zero.
_THINNEST = 2 * _ERROR


def pies_of(shown: Shown) -> list[Contest]:
    series = next((one for one in shown.panel.series if one.mark == "pie"), None)
    if series is None:
        return []
    left, top, right, bottom = shown.area
    if not min(right - left, bottom - top) >= _SMALLEST_PIE:
        raise Unaskable("too_small")
    names = distinct([str(label) for label, _ in series.points])
    entries = tuple(
        Entry(name, share, share, (shown.cite(None, label, share, shown.frame.pixels(box)),))
        for index, (name, (label, share), box) in enumerate(
            zip(names, series.points, series.boxes, strict=False)
        )
        if name and index not in series.hidden
    )
    if len(entries) < 2:
        raise Unaskable("series_not_named")
    whole = shown.panel.complete and len(entries) == len(names)
    return [Contest("slice", "share", entries, _MARGIN, whole, ("largest", "smallest"))]


def _percent(share: float, error: float) -> Amount:
    return Amount(share, Gauge(0, 100, error, unit="%"), lopsided=True)


def slice_share(pie: Contest, rng: Random) -> Fact | None:
    entry = rng.choice(pie.entries)
    if entry.low < _THINNEST:
        return None
    name = quoted(entry.name)
    questions = (
        f"roughly what percentage of the whole is {name}",
        f"about what share, in percent, does {name} take",
    )
    claim = f"the share of {name} is {BLANK}"
    return Fact(rng.choice(questions), claim, _percent(entry.low, _ERROR), "value", entry.cited)


def extreme_slice(pie: Contest, rng: Random) -> Fact | None:
    return extreme(pie, rng)


def slice_rank(pie: Contest, rng: Random) -> Fact | None:
    return ranked(pie, rng)


def sum_of_slices(pie: Contest, rng: Random) -> Fact | None:
    one, other = rng.sample(pie.entries, 2)
    if min(one.low, other.low) < _THINNEST or one.low + other.low > 100 - _THINNEST:
        return None
    both = f"{quoted(one.name)} and {quoted(other.name)}"
    questions = (
        f"roughly what percentage of the whole do {both} make up together",
        f"about what is the combined share of {both}, in percent",
    )
    amount = _percent(one.low + other.low, _ERROR_OF_TWO)
    claim = f"the combined share of {both} is {BLANK}"
    return Fact(rng.choice(questions), claim, amount, "sum", (*one.cited, *other.cited))


TEMPLATES = (
    Template(slice_share, "information_extraction", "retrieve_value"),
    Template(extreme_slice, "pattern_recognition", "find_extremum"),
    Template(slice_rank, "pattern_recognition", "make_comparisons", steps=2),
    Template(sum_of_slices, "compositional_reasoning", "retrieve_value", steps=2),
)
