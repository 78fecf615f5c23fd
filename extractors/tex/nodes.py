"""The tree that running a document builds. Its strings are TeX with every known macro expanded."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from extractors.outline import Block, Break, Drawing, Flush, Picture, Space
from storage.records.failures import Problem

REFERENCE_START, REFERENCE_END = "\x02", "\x03"
"""Around `style:labels` in a string, since a label may be defined further on."""
NAME_END = "\x04"
"""Closes the name of a command that was left in a string."""
SOFT_SPACE = "\x05"
"""`\\xspace`: a space, unless punctuation follows."""
GAP = "\u2003"
"""Wide horizontal space, which parts one label or author from the next."""


class Target(Struct, eq=False):
    """Something numbered, which labels can point at."""

    kind: str
    number: str = ""
    labels: list[str] = []
    parent: Target | None = None
    """A subfigure's figure."""


class Column(Struct, frozen=True):
    """Of a tabular."""

    width: float | None = None
    """Of a column of paragraphs."""
    is_centred: bool = False
    """Its cells line up with their neighbours by the middle, not the baseline."""
    outer_width: float = 1
    """`\\linewidth` around the tabular."""


class Box(Struct, eq=False):
    kind: Literal["plain", "float", "panel", "tabular"] = "plain"
    """A panel is a subfigure."""
    shape: Block = Block(())
    """Its width, alignment and scaling."""
    columns: int = 1
    """That it spans as a cell."""
    nodes: list[Node] = []
    rows: int = 1
    """That it spans as a cell."""
    is_centred: bool = False
    """It lines up by its middle, although it has no width of its own."""
    flush: Flush = "center"
    tabular_columns: tuple[Column, ...] = ()


class Caption(Struct, eq=False):
    target: Target
    text: Box | None
    """None where the number is drawn in the picture instead."""
    shows_letter: bool = True
    """Of a subcaption."""


Node = str | Picture | Drawing | Break | Space | Box | Caption | Problem


def leaves(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        if isinstance(node, Box):
            yield from leaves(node.nodes)
        else:
            yield node


def has_graphics(nodes: list[Node]) -> bool:
    """A graphic whose file is missing counts, for it still tells which caption is whose."""
    return any(isinstance(node, Picture | Drawing | Problem) for node in leaves(nodes))


def flat_text(nodes: list[Node], line_break: str = " ") -> str:
    return "".join(
        node if isinstance(node, str) else line_break
        for node in leaves(nodes)
        if isinstance(node, str | Break)
    )
