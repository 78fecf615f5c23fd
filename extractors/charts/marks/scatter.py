"""Reads scatter plots: markers that no line joins."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from math import dist, gcd

import numpy as np
import shapely
from msgspec.structs import replace

from extractors.charts.looks import Look, Symbol, alike, color_of, symbol_of
from extractors.charts.marks.markers import MAX_MARKER
from extractors.charts.marks.symbols import Dot, find_dots, is_round
from extractors.charts.marks.trace import Scene, Trace
from extractors.page import Text, boxes
from extractors.page.model import WHITE
from storage.records.geometry import Box

MAX_BUBBLE = 60.0
"""Points across."""
MIN_DOTS = 3
"""Of one form, unless a legend shows it. Fewer point something out."""
MAX_COLORS = 10
"""Of one form, that no legend names. More are a colour scale, not series."""
ON_VERTEX = 0.6
"""Points by which a marker may miss its vertex, in files that snap markers to pixels."""
MIN_DENSE = 50
"""Vertices of a line whose markers may crowd."""
MAX_PER_VERTEX = 2
"""Markers. More on a line of few vertices are measurements, and the line is a fit to them."""
ALONG = 0.95
"""The share of markers in a dense line's colour that lie on it, from which they are its own."""
TILED = 0.3
"""The share of squares that begin where another ends, from which they are cells."""
LABEL_GAP = 3.0
"""Ems from a swatch to its text."""
SAME_SIZE = 0.2
"""Points by which the markers of one series may differ."""
MAX_ROW = 30.0
"""Points from one swatch of a legend to the next."""
MAX_LABEL_PAIRS = 200_000
"""Of markers and texts."""

_Kind = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
"""A marker's form, its fills and its strokes."""


def read_scatter(scene: Scene) -> list[Trace]:
    kinds: dict[_Kind, list[Dot]] = defaultdict(list)
    found = find_dots(scene.shapes, MAX_BUBBLE)
    tiled = _are_cells([dot.parts[0].box for dot in found if dot.parts[0].rectangular])
    for dot in found:
        kind = _kind(dot)
        if set(kind[1] + kind[2]) != {WHITE} and not (tiled and dot.parts[0].rectangular):
            kinds[kind].append(dot)
    swatches = _stray_swatches(list(kinds.values()), scene.texts)
    forms: dict[tuple[str, ...], list[list[Dot]]] = defaultdict(list)
    for kind, dots in kinds.items():
        if kept := [dot for dot in dots if dot not in swatches]:
            forms[kind[0]].append(kept)
    traces = []
    for groups in forms.values():
        groups = _layers_joined(groups)
        named = [scene.names(_look(dots[0])) for dots in groups]
        count = sum(map(len, groups))
        if not any(named) and (len(groups) > MAX_COLORS or count == len(groups) >= MIN_DOTS):
            dots = [dot for dots in groups for dot in dots]
            traces.append(_trace(dots, Look(symbol=Symbol(symbol_of(dots[0].parts).outline, None)), scene))
        else:
            traces += [
                _trace(dots, _look(dots[0]), scene)
                for dots, has_name in zip(groups, named, strict=True)
                if has_name or count >= MIN_DOTS
            ]
    return traces


def _are_cells(squares: Sequence[Box]) -> bool:
    """The cells of a heat map or a 2D histogram share their corners."""
    starts = {(round(box[0], 1), round(box[1], 1)) for box in squares}
    joined = sum((round(box[2], 1), round(box[1], 1)) in starts for box in squares)
    return joined > TILED * len(squares)


def _kind(dot: Dot) -> _Kind:
    parts = dot.parts
    return (
        ("round",) if all(map(is_round, parts)) else symbol_of(parts).outline,
        tuple(part.fill.color for part in parts if part.fill),
        tuple(part.stroke.paint.color for part in parts if part.stroke),
    )


def _look(dot: Dot) -> Look:
    _, fills, strokes = _kind(dot)
    return Look(symbol=symbol_of(dot.parts), ink=next(color for color in fills + strokes if color != WHITE))


def _layers_joined(groups: Sequence[list[Dot]]) -> list[list[Dot]]:
    """A program may fill all markers of a series first, and then outline them all."""
    joined: list[list[Dot]] = []
    for dots in groups:
        last = joined[-1] if joined else []
        if (
            len(last) == len(dots)
            and not any(part.stroke for part in last[0].parts)
            and not any(part.fill for part in dots[0].parts)
            and all(boxes.same(a.parts[0].box, b.parts[0].box, 0.5) for a, b in zip(last, dots, strict=True))
        ):
            joined[-1] = [replace(a, parts=a.parts + b.parts) for a, b in zip(last, dots, strict=True)]
        else:
            joined.append(dots)
    return joined


def _stray_swatches(groups: Sequence[list[Dot]], texts: Sequence[Text]) -> set[Dot]:
    """The markers of a legend that was not recognised: beside a text, and painted apart from their like."""
    stray = set()
    for dots in groups if len(groups) * len(texts) <= MAX_LABEL_PAIRS else ():
        # A swatch is the first or the last of its kind, and may show up to three markers.
        for count in range(min(3, len(dots) - 1), 0, -1):
            for few, neighbour in ((dots[-count:], dots[-count - 1]), (dots[:count], dots[count])):
                gap = min(abs(dot.parts[0].order - neighbour.parts[0].order) for dot in few)
                apart = gap > len(neighbour.parts) + 1
                labels = [text for text in texts if all(_is_beside(dot, text, count) for dot in few)]
                # gnuplot paints a series' text just before its points, and its swatch along with them.
                leads = any(0 < dots[0].parts[0].order - text.order <= 2 for text in labels)
                # Its text may be unreadable, but a legend is not clipped to the plot area as the data is.
                if (labels and (apart or leads)) or (apart and _are_unclipped(few, dots)):
                    stray.update(few)
    labelled = [
        (dot, dots)
        for dots in (groups if len(groups) * len(texts) <= MAX_LABEL_PAIRS else ())
        for dot in (dots[0], dots[-1])
        if any(text.box[0] > dot.spot[0] and _is_beside(dot, text, 0) for text in texts)
    ]
    return stray | {dot for dot, dots in labelled if _is_odd(dot, dots) or _is_in_column(dot, stray)}


def _is_odd(dot: Dot, dots: Sequence[Dot]) -> bool:
    """Whether it alone has another size."""
    sizes = [boxes.longest_side(other.parts[0].box) for other in dots if other is not dot]
    even = len(sizes) >= MIN_DOTS and max(sizes) - min(sizes) <= SAME_SIZE
    return even and abs(boxes.longest_side(dot.parts[0].box) - sizes[0]) > 2 * SAME_SIZE


def _is_in_column(dot: Dot, swatches: Collection[Dot]) -> bool:
    return any(
        abs(dot.spot[0] - other.spot[0]) <= ON_VERTEX and abs(dot.spot[1] - other.spot[1]) <= MAX_ROW
        for other in swatches
    )


def _are_unclipped(few: Sequence[Dot], dots: Sequence[Dot]) -> bool:
    loose = few[0].parts[0].clip
    return all(
        abs(dot.spot[1] - few[0].spot[1]) <= MAX_MARKER / 2 and dot.parts[0].clip == loose for dot in few
    ) and all(dot in few or boxes.contains(loose, dot.parts[0].clip, -ON_VERTEX) for dot in dots)


def _is_beside(dot: Dot, text: Text, count: int) -> bool:
    x, y = dot.spot
    level = abs(y - boxes.centre(text.box)[1]) <= text.size / 2
    return level and 0 < max(text.box[0] - x, x - text.box[2]) <= (LABEL_GAP + count) * text.size


def _trace(dots: Sequence[Dot], look: Look, scene: Scene) -> Trace:
    lying = scene.y.scale == "category"
    boxed = scene.centred_triangles and len(set(dots[0].parts[0].points)) == 3
    places = (boxes.centre(dot.parts[0].box) if boxed else dot.spot for dot in dots)
    counts = Counter(places)
    # A program may paint all the markers of a series again.
    copies = gcd(*counts.values()) if len(counts) >= MIN_DOTS else 1
    once = (spot for spot, count in counts.items() for _ in range(count // copies))
    spots = sorted(once, key=lambda spot: -spot[1] if lying else spot[0])
    return Trace(
        "scatter", look, tuple(spots), tuple(part for dot in dots for part in dot.parts), lying=lying
    )


def with_own_markers(traces: Sequence[Trace], scene: Scene) -> list[Trace]:
    """Gives back to each line the markers of its own that were read as a scatter."""
    found = [trace for trace in traces if trace.mark != "scatter"]
    lines = [index for index, trace in enumerate(found) if trace.mark == "line"]
    for dots in (trace for trace in traces if trace.mark == "scatter"):
        inked = [i for i in lines if (pen := found[i].look.line) and pen.paint.color == color_of(dots.look)]
        apart = any(alike(dots.look, swatch) for swatch in scene.swatches if not swatch.line)
        owners = (
            i
            for i in inked
            if _on_vertices(dots, found[i], scene.frame)
            or (not apart and _along(dots, found[i]))
            or (not scene.names(Look(line=found[i].look.line)) and _follow(dots, found[i]))
        )
        if (owner := next(owners, None)) is not None:
            line = found[owner]
            look = (
                line.look
                if line.look.symbol or scene.names(line.look)
                else replace(line.look, symbol=dots.look.symbol)
            )
            markers = line.markers or len(dots.spots) == len(line.spots)
            found[owner] = replace(line, look=look, shapes=line.shapes + dots.shapes, markers=markers)
        elif len(dots.spots) > MIN_DOTS or all(found[i].look.symbol != dots.look.symbol for i in inked):
            # A few of a line's markers away from it are its swatch.
            found.append(dots)
    return found


def _along(dots: Trace, line: Trace) -> bool:
    """Where markers crowd, the line drops some of their vertices, and their strokes are paired wrongly."""
    bent = MIN_DOTS <= len(dots.spots) <= MAX_PER_VERTEX * len(line.spots) and len(line.spots) > MIN_DOTS
    return (bent or len(line.spots) >= MIN_DENSE) and _on_course(dots, line)


def _follow(dots: Trace, line: Trace) -> bool:
    """A line with a marker at every few points paints them straight after itself, and may drop their vertices."""
    next_painted = min(shape.order for shape in dots.shapes) == line.shapes[0].order + 1
    return next_painted and MIN_DOTS <= len(dots.spots) < len(line.spots) and _on_course(dots, line)


def _on_course(dots: Trace, line: Trace) -> bool:
    course = shapely.LineString(line.spots)
    shapely.prepare(course)
    near = np.asarray(shapely.dwithin(course, shapely.points(dots.spots), ON_VERTEX))
    # A curve that is sampled up to its last marker stops a step short of it.
    near[-1] |= dist(dots.spots[-1], line.spots[-1]) <= 2 * ON_VERTEX
    return bool(near.mean() >= ALONG)


def _on_vertices(dots: Trace, line: Trace, frame: Box) -> bool:
    shown = sum(boxes.holds(frame, spot) for spot in line.spots)
    if not shown / 2 <= len(dots.spots) <= len(line.spots):
        return False
    vertices = shapely.STRtree(shapely.points(line.spots))
    return len(set(vertices.query(shapely.points(dots.spots), "dwithin", ON_VERTEX)[0])) == len(dots.spots)
