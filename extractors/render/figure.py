"""Renders each graphic of a figure, and then the figure."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from extractors.outline import Drawing, FoundFigure, Picture, Preamble
from extractors.programs import MissingProgram
from extractors.render import boxes
from extractors.render.compose import compose
from extractors.render.drawing import SPILL_ROOM, compile_drawing
from extractors.render.encoding import encode
from extractors.render.files import picture_tile
from extractors.render.fingerprint import fingerprint
from extractors.render.layout import Part, angles, lay_out
from extractors.render.pixels import MAX_SIDE, rescaled, size_of, turned
from extractors.render.records import Encoded, RenderedFigure, RenderedGraphic, Tile
from extractors.render.vector import vector_tile
from storage.records.failures import Cause, Problem, Refusal
from storage.records.geometry import PixelBox

MAX_GRAPHICS = 500
"""In one figure."""
HELD_PIXELS = 60_000_000
"""Of all tiles together, while they wait to be composed. Several times what a sheet can show."""
NOTICEABLE_STRETCH = 0.02
"""The change of aspect ratio above which a lone graphic is stretched as the paper stretches it."""

_CLOCKWISE: dict[float, Literal[0, 90, 180, 270]] = {0: 0, 90: 270, 180: 180, 270: 90}


class _Outcome(Struct, frozen=True):
    """A drawing may have both: a picture that lacks something, and the reason."""

    tile: Tile | None
    refusal: Refusal | None = None


def render_figure(
    figure: FoundFigure,
    root: Path,
    preamble: Preamble,
    *,
    scratch: Path,
    skip: frozenset[int] = frozenset(),
    on_start: Callable[[int], None] = lambda index: None,
) -> RenderedFigure:
    """Calls `on_start` before each graphic that is not in `skip`. A bad graphic costs only itself."""
    items = [placed.item for placed in figure.graphics]
    if len(items) > MAX_GRAPHICS:
        problem = Problem(Cause.OVER_LIMIT, f"more than {MAX_GRAPHICS} graphics in one figure")
        return RenderedFigure(None, (None,) * len(items), (problem,), ())
    tiles: dict[int, Tile] = {}
    images: dict[int, Encoded] = {}
    problems: list[Problem] = []
    missing: set[str] = set()
    for index, (item, angle) in enumerate(zip(items, angles(figure.body), strict=True)):
        if index in skip:
            continue
        on_start(index)
        outcome = _render(item, root, preamble, scratch)
        if refusal := outcome.refusal:
            name = item.file if isinstance(item, Picture) else f"inline drawing {index + 1}"
            problems.append(Problem(refusal.problem.cause, f"{name}: {refusal}"))
            if isinstance(refusal, MissingProgram):
                missing.add(refusal.program.name)
        if outcome.tile:
            tiles[index] = _turned(outcome.tile, angle)
            if len(items) > 1:
                images[index] = _encoded(tiles[index])
                tiles[index] = _shrunk(tiles[index], HELD_PIXELS / len(items))
    rendered = _assemble(figure, tiles, images)
    return replace(rendered, problems=tuple(problems), missing_programs=tuple(sorted(missing)))


def _render(item: Picture | Drawing, root: Path, preamble: Preamble, scratch: Path) -> _Outcome:
    try:
        if isinstance(item, Picture):
            return _Outcome(picture_tile(item, root, scratch))
        return _draw(item, root, preamble, scratch)
    except MemoryError:
        return _Outcome(None, Refusal(Cause.OVER_LIMIT, "it needs more memory than a worker has"))
    except Refusal as refusal:
        if isinstance(item, Drawing) and len(item.pictures) == 1:
            bare = replace(item.pictures[0], overlaid=True)
            return _Outcome(_render(bare, root, preamble, scratch).tile, refusal)
        return _Outcome(None, refusal)


def _draw(drawing: Drawing, root: Path, preamble: Preamble, scratch: Path) -> _Outcome:
    compiled = compile_drawing(drawing, root, preamble, scratch)
    error = Refusal(Cause.TEX_ERROR, compiled.error or "")
    if compiled.pdf is None:
        raise error
    try:
        # Just under the room, so that the frame of an overlay, which has no size, is not empty.
        tile = vector_tile(compiled.pdf, Picture("", trim=(SPILL_ROOM - 0.1,) * 4))
    except Refusal as refusal:
        raise (error if compiled.error else refusal) from None
    if compiled.error:  # Good enough to look at, but not to compute a key from.
        return _Outcome(replace(tile, pdf=None, view=None, overlaid=True), error)
    return _Outcome(tile)


def _assemble(figure: FoundFigure, tiles: dict[int, Tile], images: dict[int, Encoded]) -> RenderedFigure:
    """`images` holds the tiles that had to be encoded before they were shrunk."""
    indices = range(len(figure.graphics))
    if not tiles:
        return RenderedFigure(None, (None,) * len(indices), (), ())
    parts = lay_out(figure.body, [tiles[index].extent if index in tiles else None for index in indices])
    if len(parts) == len(indices) == 1:
        graphic = graphic_of(_stretched(tiles[0], parts[0]))
        return RenderedFigure(graphic.image, (graphic,), (), ())
    sheet = compose(parts, tiles)
    graphics = {
        index: _placed(tile, images.get(index) or _encoded(tile), sheet.places[index])
        for index, tile in tiles.items()
    }
    image = encode(sheet.pixels, lossy=all(tile.lossy for tile in tiles.values()))
    return RenderedFigure(image, tuple(map(graphics.get, indices)), (), ())


def graphic_of(tile: Tile) -> RenderedGraphic:
    return _placed(tile, _encoded(tile), (0, 0, *size_of(tile.pixels)))


def _placed(tile: Tile, image: Encoded, box: PixelBox) -> RenderedGraphic:
    return RenderedGraphic(image, box, tile.pdf, tile.view, tile.overlaid, fingerprint(tile.pixels))


def _encoded(tile: Tile) -> Encoded:
    return tile.original or encode(tile.pixels, lossy=tile.lossy)


def _turned(tile: Tile, angle: float) -> Tile:
    if angle % 360 == 0:
        return tile
    tile = replace(tile, pixels=turned(tile.pixels, angle), original=None)
    if tile.view and angle % 90 == 0:
        return replace(tile, view=replace(tile.view, rotation=_CLOCKWISE[angle % 360]))
    return replace(tile, pdf=None, view=None)


def _stretched(tile: Tile, part: Part) -> Tile:
    width, height = size_of(tile.pixels)
    across, down = boxes.size(part.box)
    stretch = (across / down) / (width / height)
    if abs(stretch - 1) <= NOTICEABLE_STRETCH:
        return tile
    x, y = max(stretch, 1), max(1 / stretch, 1)
    fit = min(1, MAX_SIDE / max(width * x, height * y))
    return replace(tile, pixels=rescaled(tile.pixels, x * fit, y * fit), original=None)


def _shrunk(tile: Tile, most_pixels: float) -> Tile:
    factor = math.sqrt(most_pixels / math.prod(size_of(tile.pixels)))
    if factor >= 1:
        return tile
    return replace(tile, pixels=rescaled(tile.pixels, factor, factor), legible_at=tile.legible_at / factor)
