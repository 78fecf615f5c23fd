"""One dot for each category and series."""

from random import Random

from msgspec.structs import replace

from qa_generation.computed.facts import BLANK, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.marks.contests import Contest, extreme, ranked
from qa_generation.computed.templates.marks.lineups import Lineup, lineup_of
from qa_generation.computed.view import Shown, Unaskable


def dots_of(shown: Shown) -> list[Lineup]:
    panel = shown.panel
    # Beside other marks, dots are their means, outliers or raw data.
    if {one.mark for one in panel.series} != {"scatter"} or "category" not in (panel.x.scale, panel.y.scale):
        return []
    if not panel.complete:
        raise Unaskable("series_not_clear")
    lineup = lineup_of(shown, "scatter")
    level = lineup.scale.ruler.level
    dots = [(position, level(value)) for one in panel.series for position, value in one.points]
    clear = tuple(
        item
        for item in lineup.items
        if sum(
            at == item.station.position and abs(height - level(item.value)) < lineup.scale.margin
            for at, height in dots
        )
        == 1
    )
    if not clear:
        raise Unaskable("series_not_clear")
    return [replace(lineup, items=clear, whole=lineup.whole and clear == lineup.items)]


def _contest(lineup: Lineup, rng: Random) -> Contest:
    return lineup.draw_contest(lineup.scale.name, lambda item: lineup.scale.ruler.level(item.value), rng)


def dot_value(lineup: Lineup, rng: Random) -> Fact | None:
    item = rng.choice(lineup.items)
    amount, subject = lineup.scale.amount(item.value), f"{lineup.scale.name} {item.where}"
    question = rng.choice((f"roughly what is the {subject}", f"what does the marker give as the {subject}"))
    return Fact(question, f"the {subject} is {BLANK}", amount, "value", (item.cited,)) if amount else None


def extreme_dot(lineup: Lineup, rng: Random) -> Fact | None:
    return extreme(_contest(lineup, rng), rng)


def dot_rank(lineup: Lineup, rng: Random) -> Fact | None:
    return ranked(_contest(lineup, rng), rng)


TEMPLATES = (
    Template(dot_value, "information_extraction", "retrieve_value"),
    Template(extreme_dot, "pattern_recognition", "find_extremum"),
    Template(dot_rank, "pattern_recognition", "make_comparisons", steps=2),
)
