"""What the TeX scanner finds and the renderer draws.

Lengths are in PostScript points. Fractions of a line or text width are already resolved.
Paths count from the source's root, use `/`, and name files that exist, in their real letter case.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from storage.records.failures import Problem

NAMED_LEGEND = re.compile(r"legend to name\s*=\s*\{?([\w:.-]+)")
"""How a pgfplots chart hands its legend to a later `\\ref`."""


class Picture(Struct, frozen=True):
    """A graphics file, with the options of its `\\includegraphics`."""

    file: str
    page: int = 1
    trim: tuple[float, float, float, float] | None = None
    """Taken off the left, bottom, right and top."""
    viewport: tuple[float, float, float, float] | None = None
    """Left, bottom, right and top, from the picture's bottom left."""
    clip: bool = False
    angle: float = 0
    """Anticlockwise degrees."""
    width: float | None = None
    height: float | None = None
    scale: float = 1
    keep_aspect: bool = False
    sized_before_turning: bool = False
    """`width` or `height` came before `angle`, and so measures the picture as it is in the file."""
    overlaid: bool = False
    """TeX draws labels or shapes over it that no `Drawing` accounts for."""


class Preamble(Struct, frozen=True):
    """What TeX needs to compile a paper's drawings."""

    tex: str = ""
    """The main file's source up to `\\begin{document}`."""
    folder: str = ""
    """Where TeX runs, from the source's root."""


class Drawing(Struct, frozen=True):
    """A picture that only TeX can draw: TikZ, pgfplots, or graphics files under an overlay."""

    tex: str
    """Source that compiles after the outline's preamble."""
    line_width: float
    """`\\linewidth` where the drawing stands."""
    pictures: tuple[Picture, ...] = ()
    """The graphics files that it places."""
    setup: str = ""
    """Definitions made after the preamble that `tex` may rely on."""
    preamble: Preamble | None = None
    """That of its own document, which may be a supplement. None: the outline's."""
    earlier: tuple[str, ...] = ()
    """The source of earlier drawings that define a node or legend which this one uses."""
    legends: tuple[str, ...] = ()
    """The names of pgfplots legends that it defines and its figure does not place. They go under it."""


class Label(Struct, frozen=True):
    """Plain text among the graphics, such as "(a)" or the heading of a column."""

    text: str
    angle: float = 0


class Break(Struct, frozen=True):
    """The end of a row."""


class Space(Struct, frozen=True):
    """Space that the author asks for. Negative space draws neighbours together."""

    across: float = 0
    down: float = 0
    """It goes under the row in which it stands, or above a row that it opens."""
    fills: bool = False
    """It takes a share of the width that its row leaves over."""


Flush = Literal["left", "center", "right"]


class Block(Struct, frozen=True):
    """A box whose items flow into rows: a float's body, a minipage, a subfigure or a resized box."""

    items: tuple[Item, ...]
    width: float | None = None
    """Rows wrap at this width. None: they never wrap, and the block is as wide as its widest row."""
    subcaption: str | None = None
    """As printed, with its "(a)"."""
    align: Literal["top", "center", "bottom"] = "center"
    """How it lines up with its neighbours in a row."""
    fit_width: float | None = None
    """The finished block is scaled to this width, or to `fit_height`, or by `scale`."""
    fit_height: float | None = None
    scale: float = 1
    angle: float = 0
    flush: Flush = "center"
    """Where its rows stand in its width."""
    lift: float = 0
    """How far it is raised above its row's baseline."""


class Grid(Struct, frozen=True):
    """A tabular of cells."""

    rows: tuple[tuple[Cell, ...], ...]


class Cell(Struct, frozen=True):
    content: Block
    columns: int = 1
    rows: int = 1
    """It reaches down over this many rows, or up if negative, as far as their cells are empty."""


Item = Picture | Drawing | Label | Break | Space | Block | Grid


class Placed(Struct, frozen=True):
    """A graphic of a figure, with the subcaption of the nearest block around it."""

    item: Picture | Drawing
    subcaption: str | None


def _walk(item: Item, subcaption: str | None) -> Iterator[Placed]:
    if isinstance(item, Picture | Drawing):
        yield Placed(item, subcaption)
    elif isinstance(item, Block):
        for child in item.items:
            yield from _walk(child, item.subcaption or subcaption)
    elif isinstance(item, Grid):
        for row in item.rows:
            for cell in row:
                yield from _walk(cell.content, subcaption)


class FoundFigure(Struct, frozen=True):
    """One numbered figure caption, with what it captions."""

    number: str
    labels: tuple[str, ...]
    """The figure's own labels, then those of its subfigures."""
    caption: str
    context: tuple[str, ...]
    body: Block
    problems: tuple[Problem, ...] = ()

    @property
    def graphics(self) -> tuple[Placed, ...]:
        """Its pictures and drawings, in source order."""
        return tuple(_walk(self.body, None))

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(picture.file for placed in self.graphics for picture in pictures_of(placed.item))


def pictures_of(item: Picture | Drawing) -> tuple[Picture, ...]:
    return item.pictures if isinstance(item, Drawing) else (item,)


class Outline(Struct, frozen=True):
    main_file: str
    title: str | None
    authors: tuple[str, ...]
    figures: tuple[FoundFigure, ...]
    preamble: Preamble = Preamble()
    problems: tuple[Problem, ...] = ()
    """Those that belong to no one figure."""
