"""Runs a page's content streams and collects what they paint."""

from collections.abc import Iterable, Sequence
from copy import copy
from math import hypot
from typing import Any

from msgspec.structs import replace
from playa.document import Document
from playa.pdftypes import ContentStream, resolve1, resolve_all

from extractors.page import boxes
from extractors.page.fonts import Typeface, named_char
from extractors.page.model import Glyph, Picture, Shape
from extractors.page.operations import Operation, operations_of
from extractors.page.paths import PATH_OPERATORS, Bend, Subpath, extend, to_shape
from extractors.page.state import (
    IDENTITY,
    STATE_OPERATORS,
    Matrix,
    Resources,
    State,
    gradient_paint,
    multiply,
    resource,
    transform,
)
from extractors.page.streams import content_of
from extractors.page.typesetter import TEXT_OPERATORS, Typesetter, direction
from storage.records.failures import Cause, Refusal
from storage.records.geometry import Box

MAX_CONTENT_BYTES = 4_000_000
"""Of drawing instructions, uncompressed, over the page and its forms."""
MAX_OPERATIONS = 400_000
"""Counting each use of a form anew."""
MAX_SHAPES = 50_000
MAX_GLYPHS = 20_000
MAX_FORM_DEPTH = 24
GLYPH_FORM_EM = 1000
"""Units to the em in a form that stands for one glyph."""

_STROKING = frozenset((b"S", b"s", b"B", b"B*", b"b", b"b*"))
_FILLING = frozenset((b"f", b"F", b"f*", b"B", b"B*", b"b", b"b*"))
_CLOSING = frozenset((b"s", b"b", b"b*"))
_GRADIENTS = (2, 3)
"""The shading types that are axial and radial. The others are meshes, which may be data."""
_ENDING = _STROKING | _FILLING | {b"n"}


def _bounds(box: Any, matrix: Matrix) -> Box:
    return boxes.around([transform(matrix, x, y) for x in (box[0], box[2]) for y in (box[1], box[3])])


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Refusal(Cause.OVER_LIMIT, f"The page has more than {limit:,} {what}.")


def _outline(path: Sequence[Subpath]) -> Box:
    points = [point for sub in path if len(sub.points) > 1 for point in sub.points]
    return boxes.around(points or path[0].points)


def _clip(state: State, path: list[Subpath]) -> None:
    """Excel on macOS clips to a bar and then to the plot area. It is the bar that a gradient then fills."""
    box = _outline(path)
    state.clip = boxes.intersection(state.clip, box)
    if not state.clip_path or len(path) > 1 or _thickness(box) <= _thickness(_outline(state.clip_path)):
        state.clip_path = path


def _thickness(box: Box) -> float:
    return min(boxes.extent(box, 0), boxes.extent(box, 1))


class Interpreter:
    def __init__(self, document: Document) -> None:
        self.shapes: list[Shape] = []
        self.bends: dict[Shape, list[Bend]] = {}
        self.pictures: list[Picture] = []
        self.typesetter = Typesetter()
        self._document = document
        self._forms: dict[int | None, list[Operation]] = {}
        self._fonts: dict[int, tuple[object, Typeface]] = {}
        self._order = self._bytes = self._operations = 0

    def parse(self, streams: Iterable[ContentStream]) -> list[Operation]:
        parts = []
        for stream in streams:
            parts.append(content_of(stream, MAX_CONTENT_BYTES))
            self._bytes += len(parts[-1])
            _check(self._bytes, MAX_CONTENT_BYTES, "bytes of drawing instructions")
        return operations_of(b"\n".join(parts), self._document)

    def run(self, operations: list[Operation], resources: Resources, state: State, depth: int = 0) -> None:
        self._operations += len(operations)
        _check(self._operations, MAX_OPERATIONS, "drawing operations")
        _check(depth, MAX_FORM_DEPTH, "levels of nested forms")
        saved: list[State] = []
        path: list[Subpath] = []
        clipping = False
        for operator, operands in self._steps(operations):
            if operator in PATH_OPERATORS:
                extend(path, operator, operands, state.matrix)
            elif operator in STATE_OPERATORS:
                STATE_OPERATORS[operator](state, operands, resources)
            elif operator in _ENDING:
                self._paint(path, operator, state)
                if clipping and path:
                    _clip(state, path)
                path, clipping = [], False
            elif operator == b"q":
                saved.append(copy(state))
            elif operator == b"Q":
                state = saved.pop() if saved else state
            elif operator in (b"W", b"W*"):
                clipping = True
            else:
                self._place(operator, operands, resources, state, depth)

    def _steps(self, operations: list[Operation]) -> Iterable[Operation]:
        """Lets a subclass follow which operation is being run."""
        return operations

    def _paint(self, path: list[Subpath], operator: bytes, state: State) -> None:
        stroke = state.stroke() if operator in _STROKING else None
        fill = state.shown(state.fill) if operator in _FILLING else None
        if not path or not (stroke or fill):
            return
        path[-1].closed |= operator in _CLOSING
        self._order += 1
        for subpath in path:
            if shape := to_shape(subpath, self._order, state.clip, stroke, fill):
                self.shapes.append(shape)
                if subpath.bends:
                    self.bends[shape] = subpath.bends
        _check(len(self.shapes), MAX_SHAPES, "shapes")

    def _place(
        self, operator: bytes, operands: list[Any], resources: Resources, state: State, depth: int
    ) -> None:
        if operator in TEXT_OPERATORS:
            self._order += 1
            self.typesetter.apply(operator, operands, state, self._order)
            _check(len(self.typesetter.glyphs), MAX_GLYPHS, "glyphs")
        elif operator == b"Tf":
            state.font = self._typeface(resource(resources, "Font", operands[0]))
            state.font_size = operands[1]
        elif operator == b"sh":
            self._shade(resource(resources, "Shading", operands[0]), state)
        elif operator in (b"Do", b"EI"):
            stream = operands[0] if operator == b"EI" else resource(resources, "XObject", operands[0])
            if stream is None:
                return
            if operator == b"Do" and stream["Subtype"].name == "Form":
                self._form(operands[0].name, stream, resources, state, depth)
            else:
                masked = any(key in stream for key in ("SMask", "Mask", "ImageMask", "IM"))
                box = boxes.intersection(state.clip, _bounds((0, 0, 1, 1), state.matrix))
                stencil = state.fill.color if "ImageMask" in stream or "IM" in stream else None
                self._picture(box, opaque=not masked and state.fill.alpha == 1, stencil=stencil)

    def _shade(self, shading: Any, state: State) -> None:
        """A gradient inside a simple clip is that shape, filled: a bar or a box from an office program."""
        if len(state.clip_path) != 1 or resolve1(shading["ShadingType"]) not in _GRADIENTS:
            self._picture(state.clip, opaque=False)
            return
        filled = copy(state)
        filled.fill = gradient_paint(shading, state.fill.alpha)
        self._paint(list(state.clip_path), b"f", filled)

    def _typeface(self, spec: Any) -> Typeface:
        if id(spec) not in self._fonts:
            # The entry holds on to the dictionary, so that no other can take its id.
            self._fonts[id(spec)] = spec, Typeface(self._document.get_font(0, spec), len(self._fonts))
        return self._fonts[id(spec)][1]

    def _picture(self, box: Box, *, opaque: bool, stencil: str | None = None) -> None:
        self._order += 1
        if boxes.area(box):
            self.pictures.append(Picture(self._order, box, opaque, stencil))

    def _form(self, name: str, form: ContentStream, resources: Resources, outer: State, depth: int) -> None:
        if form.objid not in self._forms:
            self._forms[form.objid] = self.parse([form])
        operations = self._forms[form.objid]
        state = copy(outer)
        matrix: Any = resolve_all(form.get("Matrix", list(IDENTITY)))
        state.matrix = multiply(matrix, outer.matrix)
        if "-" in name and (char := named_char(name.rpartition("-")[2])):
            self._glyph_form(char, form.objid or 0, operations, state)
            return
        state.clip = boxes.intersection(outer.clip, _bounds(resolve_all(form["BBox"]), state.matrix))
        if "Group" in form:
            state.group_alpha *= outer.fill.alpha
            state.fill, state.line = replace(outer.fill, alpha=1.0), replace(outer.line, alpha=1.0)
        own: Any = resolve1(form.get("Resources"))
        self.run(operations, own or resources, state, depth + 1)

    def _glyph_form(self, char: str, number: int, operations: list[Operation], state: State) -> None:
        """Matplotlib draws characters beyond Latin-1, its minus among them, as forms named FONT-GLYPH."""
        xs = [x for operator, operands in operations if operator in PATH_OPERATORS for x in operands[::2]]
        unit = hypot(state.matrix[0], state.matrix[1])
        advance = (max(xs) + max(min(xs), 0)) * unit if xs else 0
        self._order += 1
        setter, origin, angle = self.typesetter, state.matrix[4:], direction(state.matrix)
        size = GLYPH_FORM_EM * unit
        if size:
            setter.glyphs.append(
                Glyph(
                    self._order,
                    char,
                    origin,
                    angle,
                    size,
                    advance,
                    state.fill.color,
                    state.clip,
                    setter.block,
                    (-1, number),
                )
            )
