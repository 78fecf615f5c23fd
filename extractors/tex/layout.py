"""A figure's boxes as the rows, blocks and grids that the renderer draws."""

import re
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from extractors.outline import Block, Break, Cell, Drawing, Grid, Item, Label, Picture, Space
from extractors.tex.legends import with_legends
from extractors.tex.nodes import GAP, NAME_END, Box, Caption, Column, Node, flat_text, has_graphics, leaves
from extractors.tex.ownership import is_main_caption
from extractors.tex.references import References, panel_letter
from extractors.tex.source import PAR

_CELL_END = re.compile(r"(?<!\\)&")
_FORMULA_EDGE = re.compile(r"(?<!\\)\$|\\[()]")
_STRAY_ARGUMENT = re.compile(
    rf"\\[A-Za-z@]+{NAME_END}\s*(?:\[[^\]]{{0,200}}\]|=?-?[\d.]+ *(?:pt|cm|mm|in|em|ex))"
)
"""Of an unknown command. Among graphics it is a setting, not text."""
_TOO_WIDE = 1.5
"""Of a column's width. No author means a picture to be wider."""


def block_of(box: Box, references: References) -> Block:
    if box.kind == "tabular":
        return replace(box.shape, items=(_grid(box, references),))
    shape = _shape(box)
    subcaptions = [node for node in box.nodes if isinstance(node, Caption) and not is_main_caption(node)]
    if len(subcaptions) > 1 or (subcaptions and box.kind == "float"):
        return replace(shape, items=_tidy(list(_stacked_panels(box.nodes, references))))
    subcaption = _subcaption(subcaptions[0], references) if subcaptions else None
    return replace(shape, items=_tidy(list(_items(box.nodes, references))), subcaption=subcaption)


def _shape(box: Box) -> Block:
    """Only a box with a width is a column of lines. Any other stands on its row's baseline."""
    if box.shape.width:
        return replace(box.shape, flush=box.flush)
    return box.shape if box.is_centred else replace(box.shape, align="bottom")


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
        is_bare = node.kind == "plain" and replace(node.shape, lift=0) == Block(())
        return is_bare and all(map(_is_text, node.nodes))
    return isinstance(node, str | Space)


def _items(nodes: list[Node], references: References) -> Iterator[Item]:
    for is_text, run in groupby(nodes, _is_text):
        if is_text:
            yield from _spaced_labels(list(run), references)
            continue
        for node in run:
            if isinstance(node, Picture | Drawing | Break):
                yield node
            elif isinstance(node, Caption) and is_main_caption(node):
                yield Break()
            elif isinstance(node, Box):
                yield from _box_items(block_of(node, references))


def _box_items(block: Block) -> Iterator[Item]:
    if _shows_something(block):
        yield _simplest(block)
    elif block.subcaption:
        yield replace(block, items=(Label(block.subcaption),), subcaption=None)
    elif block.width:
        yield Space(block.width)


def _shows_something(block: Block) -> bool:
    return not all(isinstance(item, Space | Break) for item in block.items)


def _simplest(block: Block) -> Item:
    only = block.items[0]
    bare = Block((only,), align="bottom")
    if isinstance(only, Label) and block == replace(bare, angle=block.angle):
        return Label(only.text, only.angle + block.angle)
    return only if block == bare or (isinstance(only, Grid) and block == Block((only,))) else block


def _spaced_labels(nodes: list[Node], references: References) -> Iterator[Item]:
    """A space parts two labels, except inside a formula."""
    text: list[str] = []
    in_formula = False
    for node in leaves(nodes):
        if isinstance(node, str):
            text.append(node)
            in_formula ^= len(_FORMULA_EDGE.findall(node)) % 2 == 1
        elif isinstance(node, Space) and not in_formula:
            yield from _labels("".join(text), references)
            yield node
            text = []
    yield from _labels("".join(text), references)


def _labels(tex: str, references: References) -> Iterator[Item]:
    tex = tex.replace(r"\[", rf"{PAR}\(").replace(rf"\]{NAME_END}", rf"\){NAME_END}{PAR}")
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
    cells = (tuple(_cells(row, box.tabular_columns, references)) for row in rows)
    return Grid(tuple(row for row in cells if any(_shows_something(cell.content) for cell in row)))


def _cells(row: list[list[Node]], columns: tuple[Column, ...], references: References) -> Iterator[Cell]:
    position = 0
    for nodes in row:
        boxes = [node for node in nodes if isinstance(node, Box)]
        span = max((box.columns for box in boxes), default=1)
        column = columns[position] if span == 1 and position < len(columns) else Column()
        content = block_of(Box(nodes=nodes, is_centred=column.is_centred), references)
        if column.width:
            items = tuple(_within(item, column) for item in content.items)
            content = replace(content, items=items, width=column.width)
        yield Cell(content, span, max((box.rows for box in boxes), key=abs, default=1))
        position += span


def _within(item: Item, column: Column) -> Item:
    """Sizes were read before the cells were known, when `\\linewidth` was still the line around the tabular."""
    if isinstance(item, Picture) and item.width and column.width and item.width > _TOO_WIDE * column.width:
        return replace(item, width=round(item.width * column.width / column.outer_width, 3))
    return item


def figure_body(box: Box, references: References) -> Block:
    """Empty for a figure of code or text alone, which we cannot set as TeX would."""
    return block_of(with_legends(box), references) if has_graphics(box.nodes) else Block(())
