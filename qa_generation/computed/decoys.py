"""Makes a question unanswerable, by putting something that the figure lacks in place of something that it has.

The rest of the question stays as it was, so its wording tells nothing.
"""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from random import Random

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from qa_generation.computed.facts import Fact, Pick
from qa_generation.computed.numbers import write_number
from qa_generation.computed.templates.flow.diagrams import is_short
from qa_generation.computed.templates.flow.neighbours import TELLING
from qa_generation.computed.view import Scene, Shown
from qa_generation.computed.view.labels import clean, is_numeral, quoted
from qa_generation.computed.view.rulers import ruler_of
from qa_generation.computed.view.spots import stations_of
from storage.records.questions import EvidenceNode, EvidencePoint
from storage.records.reading import Axis, Graph, Panel, Reading, Series

# Tick steps past the end of the axis. Nearer, a person would extend the curve by eye.
_STEPS_BEYOND = (2, 3)
# A curve that moves by less than this share of its range over the last tick step has levelled off.
_LEVEL_SHARE = 0.1
# So has one that moves by less than this share of the vertical axis, as a flat but noisy one does.
_FLAT_SHARE = 0.03
# Two names that start alike for this many letters may be one thing, spelt short and long.
_STEM = 3
# A line is straight if it keeps within this share of its own height from its chord.
_STRAIGHT_SHARE = 0.01
# Names of what a reader would see in any reference line.
_REFERENCE = re.compile(r"\b(ideal|chance|random|perfect|theor|baseline|reference|threshold)", re.I)
# Series whose extremes differ by less than this share of the panel's values end at one bound.
_BOUND_SHARE = 0.02
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"[^\W_]+")


class Vocabulary(Struct, frozen=True):
    """Names that a paper's figures use."""

    series: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    nodes: tuple[str, ...] = ()


class _Swap(Struct, frozen=True):
    name: str
    said: str
    """As the question says it."""
    decoy: str


def vocabulary_of(readings: Collection[Reading]) -> Vocabulary:
    panels = [panel for reading in readings for panel in reading.panels]
    # A line such as "Ideal" may be named in one figure, and drawn without its name in the next.
    guides = {one.name for panel in panels for one in panel.series if _could_be_guide(one, panel)}
    series = _usable(one.name for panel in panels for one in panel.series if one.name not in guides)
    categories = _usable(name for panel in panels for name in _categories(panel))
    nodes = _usable(node.text for reading in readings if reading.graph for node in reading.graph.nodes)
    # Any diagram has something that could be called its input or its result.
    return Vocabulary(series, categories, tuple(n for n in nodes if is_short(n) and not TELLING.search(n)))


def _could_be_guide(series: Series, panel: Panel) -> bool:
    """Whether it is named or drawn like the reference lines that a reading leaves out, in any colour."""
    if _REFERENCE.search(series.name or ""):
        return True
    return series.mark == "line" and (series.dashed or _is_straight(series, panel))


def _is_straight(line: Series, panel: Panel) -> bool:
    xs = np.array([i if isinstance(x, str) else x for i, (x, _) in enumerate(line.points)], float)
    ys = np.array([y for _, y in line.points])
    if len(xs) < 3:
        return True
    up = panel.y_of(line)
    axes = (up, panel.x) if line.lying else (panel.x, up)
    xs, ys = (np.log(v) if axis.scale == "log" else v for v, axis in zip((xs, ys), axes, strict=True))
    off_chord = (ys - ys[0]) * (xs[-1] - xs[0]) - (xs - xs[0]) * (ys[-1] - ys[0])
    return bool(np.abs(off_chord).max() <= _STRAIGHT_SHARE * np.ptp(xs) * np.ptp(ys))


def _usable(names: Iterable[str | None]) -> tuple[str, ...]:
    cleaned = {clean(name) for name in names}
    return tuple(sorted(name for name in cleaned if name and len(name) >= _STEM and not is_numeral(name)))


def _categories(panel: Panel) -> list[str]:
    return [tick for tick in (*panel.x.ticks, *panel.y.ticks) if isinstance(tick, str)]


def _stems(texts: Iterable[str | None]) -> set[str]:
    """With the initials of each text of several words, which may be spelt as an acronym.

    With each number too, since "T16" passes for a misspelt "q16".
    """
    phrases = [_WORD.findall((text or "").casefold()) for text in texts]
    initials = ("".join(word[0] for word in words) for words in phrases if len(words) > 1)
    numbers = _NUMBER.findall(" ".join(chain(*phrases)))
    return {word[:_STEM] for word in chain(*phrases, initials, numbers)}


def _texts(graph: Graph) -> list[str | None]:
    return [
        *(node.text for node in graph.nodes),
        *(group.text for group in graph.groups),
        *(graph.notes or ()),
    ]


def foreign_to(scene: Scene, caption: str, paper: Vocabulary) -> Vocabulary:
    """The paper's names that share no word with the figure. Any could be in a part that has no name."""
    panels = [shown.panel for shown in scene.panels]
    unnamed = any(one.name is None for panel in panels for one in panel.series if len(panel.series) > 1)
    graphs = [reading.graph for reading in scene.readings.values() if reading.graph]
    if not scene.all_read or unnamed or any(graph.notes is None for graph in graphs):
        return Vocabulary()
    taken = _stems([caption, *(graphic.subcaption for graphic in scene.graphics)])
    for panel in panels:
        names = (one.name for one in panel.series)
        taken |= _stems([panel.title, panel.x.label, panel.y.label, *names, *_categories(panel)])
    taken |= _stems(text for graph in graphs for text in _texts(graph))
    series, categories, nodes = (
        tuple(name for name in names if taken.isdisjoint(_stems([name])))
        for names in (paper.series, paper.categories, paper.nodes)
    )
    # A box with no text could be anything.
    blank = any(not node.text.strip() for graph in graphs for node in graph.nodes)
    # A panel's only series may have a name in a legend that all the panels share.
    nameless = any(one.name is None for panel in panels for one in panel.series)
    return Vocabulary(() if nameless else series, categories, () if blank else nodes)


def with_decoy(fact: Fact, scene: Scene, foreign: Vocabulary, rng: Random) -> Fact | None:
    """None unless the question names something that its answer rests on, and that is not among the answers."""
    answers = " ".join(fact.answer.candidates) if isinstance(fact.answer, Pick) else ""
    swaps = [
        (swap, pattern)
        for swap in _swaps(fact, scene, foreign, rng)
        if (pattern := re.compile(rf"(?<!\w){re.escape(swap.said)}(?![\w%]|[.,]\d)")).search(fact.question)
        and pattern.search(fact.claim)
        and swap.name not in answers
    ]
    if not swaps:
        return None
    swap, pattern = rng.choice(swaps)
    question, claim = (pattern.sub(lambda _: swap.decoy, text) for text in (fact.question, fact.claim))
    return replace(fact, question=question, claim=claim, operation=f"not_shown({swap.decoy})", evidence=())


def _swaps(fact: Fact, scene: Scene, foreign: Vocabulary, rng: Random) -> Iterator[_Swap]:
    points = [point for point in fact.cited if isinstance(point, EvidencePoint)]
    for pool, names in (
        (
            () if foreign.series and _is_common_bound(points, scene) else foreign.series,
            {p.series for p in points},
        ),
        (foreign.categories, {p.x for p in points}),
        (foreign.nodes, {clean(node.text) for node in fact.cited if isinstance(node, EvidenceNode)}),
    ):
        for name in sorted(name for name in names if isinstance(name, str)) if pool else ():
            yield _Swap(name, quoted(name), quoted(rng.choice(pool)))
    # A person would take the leader at the end of the axis to lead past it too.
    if isinstance(fact.answer, Pick) or len({point.series for point in points}) > 1:
        return
    for shown in scene.panels:
        used = {point.x for point in points if (point.graphic_id, point.panel) == shown.part}
        if shown.panel.x.ticks and shown.panel.x.ticks[-1] in used and (swap := _beyond(shown, scene, rng)):
            yield swap


def _is_common_bound(points: list[EvidencePoint], scene: Scene) -> bool:
    """Whether the one value cited is where every series ends, as 1 is for CDFs. An absent one would end there too."""
    if len(points) != 1:
        return False
    (point,) = points
    panel = scene.readings[point.graphic_id].panels[point.panel]
    values = [[y for _, y in one.points] for one in panel.series if one.points]
    near = _BOUND_SHARE * (max(map(max, values)) - min(map(min, values)))
    return any(all(abs(end(ys) - point.y) <= near for ys in values) for end in (min, max))


def _levels_off(series: Series, start: float, axis: Axis) -> bool:
    """From its last point before `start` on. A person would carry such a curve on past the axis."""
    points = sorted((x, y) for x, y in series.points if not isinstance(x, str))
    values = [y for _, y in points]
    tail = values[max(sum(x <= start for x, _ in points) - 1, 0) :]
    span = abs(axis.limits[1] - axis.limits[0]) if axis.limits and axis.scale == "linear" else 0
    still = max(_LEVEL_SHARE * (max(values, default=0) - min(values, default=0)), _FLAT_SHARE * span)
    return len(tail) > 1 and max(tail) - min(tail) <= still


def _beyond(shown: Shown, scene: Scene, rng: Random) -> _Swap | None:
    """From the last tick to a place past the end of every horizontal axis in the figure."""
    axis = shown.panel.x
    ruler = ruler_of(axis, shown.frame, shown.area, vertical=False)
    if not ruler or ruler.log or axis.dates or not axis.limits or any(s.lying for s in shown.panel.series):
        return None
    stations = stations_of(axis, ruler, shown.frame, vertical=False)
    last, step = ruler.ticks[-1], ruler.ticks[-1] - ruler.ticks[-2]
    # A share has no values beyond the whole.
    bounded = math.isclose(last, 1) or "%" in f"{axis.label}{ruler.unit}"
    if step <= 0 or bounded or not stations or stations[-1].name != write_number(last):
        return None
    if any(_levels_off(one, last - step, shown.panel.y_of(one)) for one in shown.panel.series):
        return None
    if any(one.mark == "line" and _is_straight(one, shown.panel) for one in shown.panel.series):
        # A person would extend it.
        return None
    alike = [other.panel.x for other in scene.panels if other.panel.x.label in (axis.label, None)]
    end = max(max(other.limits) for other in alike if other.limits)
    steps = math.floor((end - last) / step) + rng.choice(_STEPS_BEYOND)
    decoy = replace(stations[-1], name=write_number(last + steps * step))
    return _Swap(stations[-1].name, stations[-1].mention, decoy.mention)
