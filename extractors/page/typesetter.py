"""The text operators of a content stream: where each glyph lands."""

from math import atan2, degrees, hypot
from typing import Any

from extractors.page.model import Glyph
from extractors.page.state import IDENTITY, Matrix, State, multiply, transform

TEXT_OPERATORS = frozenset((b"BT", b"Td", b"TD", b"Tm", b"T*", b"Tj", b"TJ", b"'", b'"'))
_INVISIBLE_MODES = (3, 7)


def direction(matrix: Matrix) -> int:
    return round(degrees(atan2(-matrix[1], matrix[0]))) % 360


class Typesetter:
    def __init__(self) -> None:
        self.glyphs: list[Glyph] = []
        self.block = 0
        self.line = IDENTITY
        self.cursor = 0.0

    def apply(self, operator: bytes, operands: list[Any], state: State, order: int) -> None:
        if operator == b"BT":
            self.block += 1
            self._start_line(IDENTITY)
        elif operator == b"Tm":
            self._start_line(multiply(operands, IDENTITY))
        elif operator in (b"Td", b"TD"):
            if operator == b"TD":
                state.leading = -operands[1]
            self._start_line(multiply((1, 0, 0, 1, *operands), self.line))
        elif operator in (b"T*", b"'", b'"'):
            if operator == b'"':
                state.word_spacing, state.char_spacing = operands[:2]
            self._start_line(multiply((1, 0, 0, 1, 0, -state.leading), self.line))
            self._show(operands[-1:], state, order)
        else:
            self._show(operands[0] if operator == b"TJ" else operands, state, order)

    def _start_line(self, matrix: Matrix) -> None:
        self.line, self.cursor = matrix, 0.0

    def _show(self, items: list[Any], state: State, order: int) -> None:
        if state.font is None:
            return
        matrix = multiply(self.line, state.matrix)
        size = abs(state.font_size) * state.font.em * hypot(matrix[2], matrix[3])
        unit = abs(state.font_size) * state.stretch * hypot(matrix[0], matrix[1])
        angle = (direction(matrix) + (180 if state.font_size < 0 else 0)) % 360
        paint = state.shown(state.line if state.text_mode == 1 else state.fill)
        for item in items:
            if not isinstance(item, bytes):
                self.cursor -= item / 1000 * state.font_size * state.stretch
                continue
            for c in state.font.decode(item):
                if paint and size and state.text_mode not in _INVISIBLE_MODES:
                    origin = transform(matrix, self.cursor, state.rise)
                    self.glyphs.append(
                        Glyph(
                            order,
                            c.char,
                            origin,
                            angle,
                            size,
                            c.advance * unit,
                            paint.color,
                            state.clip,
                            self.block,
                            None if state.font.symbols else (state.font.number, c.code),
                        )
                    )
                spacing = state.char_spacing + (state.word_spacing if c.word_break else 0)
                self.cursor += (c.advance * state.font_size + spacing) * state.stretch
