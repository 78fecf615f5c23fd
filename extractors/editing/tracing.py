"""Finds which instructions paint each glyph and shape, and the state that they need to paint it again."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from math import hypot
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from playa.document import Document
from playa.pdftypes import ContentStream, PSLiteral, resolve1

from extractors.page import Point, boxes
from extractors.page.interpreter import Interpreter
from extractors.page.operations import Operation
from extractors.page.paths import PATH_OPERATORS, Subpath
from extractors.page.runs import DIGIT_HEIGHT
from extractors.page.state import IDENTITY, Matrix, Resources, State, hex_color, multiply, transform
from storage.records.geometry import Box

PAGE = 0
"""Stands for the page where a form would have its object number."""
FORM_MIDDLE = 300
"""Above the baseline, in the units of a form that stands for one glyph."""
SHOWING = frozenset((b"Tj", b"TJ", b"'", b'"'))
_PAINTING = frozenset((b"S", b"s", b"B", b"B*", b"b", b"b*", b"f", b"F", b"f*", b"n"))
_SETS = {
    **dict.fromkeys((b"g", b"rg", b"k", b"cs"), "fill"),
    **dict.fromkeys((b"G", b"RG", b"K", b"CS"), "line"),
    **dict.fromkeys((b"sc", b"scn"), "fill color"),
    **dict.fromkeys((b"SC", b"SCN"), "line color"),
    **{operator: operator.decode() for operator in (b"w", b"J", b"j", b"M", b"d", b"Tf", b"gs")},
}
_COLORING = frozenset((b"rg", b"k", b"sc", b"scn", b"RG", b"K", b"SC", b"SCN"))


class Site(Struct, frozen=True, gc=False):
    stream: int
    index: int
    scope: int
    """Whose resources its names refer to."""


class Clip(Struct, frozen=True):
    path: tuple[Operation, ...]
    matrix: Matrix
    operator: bytes


class Context(Struct, frozen=True):
    settings: dict[str, Site] = {}
    """The instructions that are in force, by what they set, oldest first."""
    clips: tuple[Clip, ...] = ()


class Letter(Struct, frozen=True):
    """One glyph of an instruction that shows text."""

    number: int
    origin: Point


class Showing(Struct, frozen=True):
    """An instruction that shows text."""

    matrix: Matrix
    """The text matrix at its start."""
    items: tuple[tuple[bytes, float], ...]
    """Each glyph's code and width in thousandths of the font size. A gap has no code."""


class Ink(Struct, frozen=True, eq=False):
    """A glyph, a subpath, a picture, or one use of a form that has several."""

    site: Site
    orders: range
    box: Box
    """Its visible part."""
    state: State
    context: Context
    subpath: range | None = None
    """The indexes of the instructions that draw it."""
    showing: Showing | None = None
    letter: Letter | None = None


class Tracer(Interpreter):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.to_page = IDENTITY
        self.colors: dict[Site, tuple[str, tuple[float, ...]]] = {}
        """Each instruction that sets a plain colour, with the colour and its components."""
        self.operations: dict[int, list[Operation]] = {}
        self._inks: list[Ink] = []
        self._uses: list[tuple[int, int, int, Ink]] = []
        self._stream = self._scope = PAGE
        self._index = 0
        self._context = Context()
        self._starts: list[int] = []
        self._clipping: bytes | None = None

    def run(self, operations: list[Operation], resources: Resources, state: State, depth: int = 0) -> None:
        if not depth:
            self.to_page = state.matrix
        super().run(operations, resources, state, depth)

    def inks(self) -> list[Ink]:
        """In paint order. A change inside a form would show at each of its uses, so those stay whole."""
        counts = Counter(form for form, _, _, _ in self._uses)
        # An outer form ends later than those in it, so it replaces them here.
        whole = {start: (end, ink) for form, start, end, ink in self._uses if counts[form] > 1}
        found, at = [], 0
        while at < len(self._inks):
            at, ink = whole.get(at) or (at + 1, self._inks[at])
            found.append(ink)
        return [ink for ink in found if ink.box[0] <= ink.box[2] and ink.box[1] <= ink.box[3]]

    def _site(self) -> Site:
        return Site(self._stream, self._index, self._scope)

    def _steps(self, operations: list[Operation]) -> Iterator[Operation]:
        self.operations[self._stream] = operations
        saved: list[Context] = []
        for index, operation in enumerate(operations):
            self._index, (operator, operands) = index, operation
            if operator in (b"m", b"re"):
                self._starts.append(index)
            elif operator in _SETS:
                self._set(operator, operands)
            elif operator == b"q":
                saved.append(self._context)
            elif operator == b"Q" and saved:
                self._context = saved.pop()
            elif operator in (b"W", b"W*"):
                self._clipping = operator
            yield operation

    def _set(self, operator: bytes, operands: list[Any]) -> None:
        key = f"gs {self._scope} {operands}" if operator == b"gs" else _SETS[operator]
        kept = {old: site for old, site in self._context.settings.items() if old not in (key, f"{key} color")}
        self._context = replace(self._context, settings={**kept, key: self._site()})
        if operator in _COLORING and len(operands) > 2 and not isinstance(operands[-1], PSLiteral):
            self.colors[self._site()] = hex_color(operands), tuple(operands)

    def _paint(self, path: list[Subpath], operator: bytes, state: State) -> None:
        order = self._order
        super()._paint(path, operator, state)
        operations, starts = self.operations[self._stream], self._starts
        if operations[self._index][0] not in _PAINTING or not starts:
            return
        ends = [*starts[1:], self._index]
        if self._order > order:
            site, orders, frozen = self._site(), range(order + 1, self._order + 1), copy(state)
            for start, end in zip(starts, ends, strict=True):
                points = [point for step in operations[start:end] for point in corners(step, state.matrix)]
                box = boxes.intersection(boxes.around(points), state.clip)
                self._inks.append(Ink(site, orders, box, frozen, self._context, range(start, end)))
        if self._clipping:
            outline = tuple(step for step in operations[starts[0] : self._index] if step[0] in PATH_OPERATORS)
            clip = Clip(outline, state.matrix, self._clipping)
            self._context = replace(self._context, clips=(*self._context.clips, clip))
        self._starts, self._clipping = [], None

    def _place(
        self, operator: bytes, operands: list[Any], resources: Resources, state: State, depth: int
    ) -> None:
        site, order, cursor = self._site(), self._order, self.typesetter.cursor
        inks, pictures, glyphs = len(self._inks), len(self.pictures), len(self.typesetter.glyphs)
        super()._place(operator, operands, resources, state, depth)
        if operator in SHOWING:
            items = operands[0] if operator == b"TJ" else operands[-1:]
            self._show(items, cursor if operator in (b"Tj", b"TJ") else 0, copy(state))
        elif operator in (b"Do", b"EI", b"sh") and self._order > order and len(self._inks) == inks:
            found = [picture.box for picture in self.pictures[pictures:]]
            for glyph in self.typesetter.glyphs[glyphs:]:
                x, y = transform(state.matrix, glyph.advance / hypot(*state.matrix[:2]) / 2, FORM_MIDDLE)
                found.append((x, y, x, y))
            box = boxes.union(found) if found else state.clip
            self._inks.append(Ink(site, range(order + 1, self._order + 1), box, copy(state), self._context))

    def _show(self, items: list[Any], cursor: float, state: State) -> None:
        if not state.font or not state.font_size:
            return
        shown: list[tuple[bytes, float]] = []
        for item in items:
            if not isinstance(item, bytes):
                shown.append((b"", -item))
                continue
            characters = state.font.decode(item)
            for number, c in enumerate(characters):
                length = len(item) // len(characters)
                spacing = state.char_spacing + (state.word_spacing if c.word_break else 0)
                width = 1000 * (c.advance + spacing / state.font_size)
                shown.append((item[number * length : (number + 1) * length], width))
        showing = Showing(multiply((1, 0, 0, 1, cursor, 0), self.typesetter.line), tuple(shown))
        matrix, orders = multiply(showing.matrix, state.matrix), range(self._order, self._order + 1)
        at, height = 0.0, DIGIT_HEIGHT * state.font_size * state.font.em
        for number, (code, width) in enumerate(shown):
            start, at = at, at + width / 1000 * state.font_size * state.stretch
            if code:
                letter = Letter(number, transform(matrix, start, state.rise))
                box = boxes.around([letter.origin, transform(matrix, at, state.rise + height)])
                self._inks.append(Ink(self._site(), orders, box, state, self._context, None, showing, letter))

    def _form(self, name: str, form: ContentStream, resources: Resources, outer: State, depth: int) -> None:
        site, context, start, order = self._site(), self._context, len(self._inks), self._order
        self._stream = form.objid or PAGE
        self._scope = self._stream if resolve1(form.get("Resources")) else self._scope
        super()._form(name, form, resources, outer, depth)
        if inner := self._inks[start:]:
            box, orders = boxes.union(ink.box for ink in inner), range(order + 1, self._order + 1)
            self._uses.append(
                (self._stream, start, len(self._inks), Ink(site, orders, box, copy(outer), context))
            )
        self._stream, self._index, self._scope, self._context = site.stream, site.index, site.scope, context


def corners(operation: Operation, matrix: Matrix) -> list[Point]:
    """The points that a path's instruction names."""
    operator, operands = operation
    if operator == b"re":
        x, y, w, h = operands
        operands = [x, y, x + w, y, x + w, y + h, x, y + h]
    elif operator not in PATH_OPERATORS:
        return []
    return [transform(matrix, x, y) for x, y in zip(operands[::2], operands[1::2], strict=True)]
