"""A figure's boxes as the rows, blocks and grids that the renderer draws."""

import re
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from extractors.outline import Block, Break, Cell, Drawing, Grid, Item, Label, Picture
from extractors.tex.nodes import GAP, NAME_END, Box, Caption, Node, flat_text, has_graphics
from extractors.tex.ownership import is_main_caption
from extractors.tex.references import References, panel_letter
from extractors.tex.source import PAR

_CELL_END = re.compile(r"(?<!\\)&")
_STRAY_ARGUMENT = re.compile(
    rf"\\[A-Za-z@]+{NAME_END}\s*(?:\[[^\]]{0, 200}\]|=?-?[\d.]+ *(?:pt|cm|mm|in|em|ex))"
)
"""Of an unknown command. Among graphics it is a setting, not text."""


def block_of(box: Box, references: References) -> Block:
    if box.kind == "tabular":
        return replace(box.shape, items=(_grid(box, references),))
    subcaptions = [node for node in box.nodes if isinstance(node, Caption) and not is_main_caption(node)]
    if len(subcaptions) > 1 or (subcaptions and box.kind == "float"):
        return replace(box.shape, items=_tidy(list(_stacked_panels(box.nodes, references))))
    subcaption = _subcaption(subcaptions[0], references) if subcaptions else None
    return replace(box.shape, items=_tidy(list(_items(box.nodes, references))), subcaption=subcaption)


def _stacked_panels(nodes: list[Node], references: References) -> Iterator[Item]:
    """Several subcaptions in one box: each closes a panel."""
    start = 0
    for index, node in enumerate(nodes):
        if isinstance(node, Caption) and not is_main_caption(node):
            panel = block_of(Box(nodes=nodes[start : index + 1]), references)
            yield from (panel, Break()) if node.text else panel.items
            start = index + 1
    yield from _items(nodes[start:], references)


def _subcaption(caption: Caption, references: References) -> str | None:
    if caption.text is None:
        return None
    letter, text = panel_letter(caption.target), references.text(flat_text(caption.text.nodes))
    if letter and caption.shows_letter and not text.startswith(f"({letter})"):
        return f"({letter}) {text}".strip()
    return text or None


def _is_text(node: Node) -> bool:
    """Strings, and boxes that only keep a few words together."""
    if isinstance(node, Box):
        return node.kind == "plain" and node.shape == Block(()) and all(map(_is_text, node.nodes))
    return isinstance(node, str)


def _items(nodes: list[Node], references: References) -> Iterator[Item]:
    for is_text, run in groupby(nodes, _is_text):
        if is_text:
            yield from _labels(flat_text(list(run)), references)
            continue
        for node in run:
            if isinstance(node, Picture | Drawing | Break):
                yield node
            elif isinstance(node, Caption) and is_main_caption(node):
                yield Break()
            elif isinstance(node, Box):
                yield from _box_items(block_of(node, references))


def _box_items(block: Block) -> Iterator[Item]:
    if block.items:
        yield _simplest(block)
    elif block.subcaption:
        yield replace(block, items=(Label(block.subcaption),), subcaption=None)


def _simplest(block: Block) -> Item:
    only = block.items[0]
    if len(block.items) == 1 and isinstance(only, Label) and block == Block(block.items, angle=block.angle):
        return Label(only.text, only.angle + block.angle)
    return only if block == Block((only,)) else block


def _labels(tex: str, references: References) -> Iterator[Item]:
    for index, paragraph in enumerate(_STRAY_ARGUMENT.sub("", tex).split(PAR)):
        if index:
            yield Break()
        for piece in [paragraph] if "$" in paragraph else paragraph.split(GAP):
            if piece.strip("{} \n\t~") and (text := references.text(piece)):
                yield Label(text)


def _tidy(items: list[Item]) -> tuple[Item, ...]:
    """Without empty rows."""
    kept: list[Item] = []
    for item in items:
        if not isinstance(item, Break) or (kept and not isinstance(kept[-1], Break)):
            kept.append(item)
    return tuple(kept[:-1] if kept and isinstance(kept[-1], Break) else kept)


def _grid(box: Box, references: References) -> Grid:
    rows: list[list[list[Node]]] = [[[]]]
    for node in box.nodes:
        if isinstance(node, Break):
            rows.append([[]])
        elif isinstance(node, str):
            first, *others = _CELL_END.split(node.replace(PAR, " "))
            rows[-1][-1].append(first)
            rows[-1] += [[text] for text in others]
        else:
            rows[-1][-1].append(node)
    cells = (tuple(_cell(nodes, references) for nodes in row) for row in rows)
    return Grid(tuple(row for row in cells if any(cell.content.items for cell in row)))


def _cell(nodes: list[Node], references: References) -> Cell:
    columns = max((node.columns for node in nodes if isinstance(node, Box)), default=1)
    return Cell(block_of(Box(nodes=nodes), references), columns)


def figure_body(box: Box, references: References) -> Block:
    """Empty for a figure of code or text alone, which we cannot set as TeX would."""
    return block_of(box, references) if has_graphics(box.nodes) else Block(())
