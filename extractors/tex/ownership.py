"""Which caption goes with which graphics."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from extractors.outline import Block, Break
from extractors.tex.nodes import Box, Caption, Node, has_graphics, leaves
from extractors.tex.source import PAR

_PROSE_CHARACTERS = 80
"""Outside a float, this much text in a row ends what a caption can claim."""


class Captioned(Struct, frozen=True):
    caption: Caption
    body: Box


def is_main_caption(node: Node) -> bool:
    return isinstance(node, Caption) and not node.target.kind.startswith("sub")


def _captions(nodes: list[Node]) -> list[Caption]:
    return [node for node in leaves(nodes) if isinstance(node, Caption) and is_main_caption(node)]


def captioned_figures(page: Box, line_width: float) -> list[Captioned]:
    found: list[Captioned] = []
    loose: list[Node] = []
    for node in [*page.nodes, Box("float")]:
        if isinstance(node, str):
            ends_run = bool(loose) and len(" ".join(node.split())) > _PROSE_CHARACTERS
            loose += [Break()] * (bool(loose) and PAR in node)
        else:
            ends_run = isinstance(node, Box) and node.kind == "float"
            loose.append(node)
        if ends_run:
            found += _share_out(Box(shape=Block((), line_width), nodes=loose), is_loose=True)
            loose = []
    return [each for each in found if each.caption.target.kind == "figure"]


def _share_out(box: Box, *, is_loose: bool = False) -> list[Captioned]:
    captions = _captions(box.nodes)
    holds_float = any(isinstance(node, Box) and node.kind == "float" for node in box.nodes)
    if len(captions) == 1 and not is_loose and not holds_float:
        return [Captioned(captions[0], box)]
    if not captions:
        return []
    found: list[Captioned] = []
    own: list[Caption] = []
    runs: list[list[Node]] = [[]]
    for node in box.nodes:
        inner = _captions([node])
        if inner and isinstance(node, Box) and _stands_alone(node):
            found += _share_out(node)
        elif (
            is_loose
            and isinstance(node, Box)
            and (node.kind == "float" or not (inner or has_graphics([node])))
        ):
            continue
        elif inner:
            own += inner
            runs += [[] for _ in inner]
        else:
            runs[-1].append(node)
    if is_loose and own and has_graphics(runs[-2]):
        runs[-1] = []
    frame = Box(shape=Block((), box.shape.width))
    found += [Captioned(caption, replace(frame, nodes=nodes)) for caption, nodes in _pair(own, runs)]
    order = {id(caption): index for index, caption in enumerate(captions)}
    return sorted(found, key=lambda each: order[id(each.caption)])


def _stands_alone(box: Box) -> bool:
    return box.kind == "float" or has_graphics(box.nodes)


def _pair(captions: list[Caption], runs: list[list[Node]]) -> Iterator[tuple[Caption, list[Node]]]:
    """`runs` are what lies before, between and after `captions`."""
    _spread_rows(captions, runs)
    for index, caption in enumerate(captions):
        nodes, runs[index] = runs[index], []
        is_figure = caption.target.kind == "figure"
        is_last = index == len(captions) - 1
        next_is_figure = not is_last and captions[index + 1].target.kind == "figure"
        takes_from_below = not has_graphics(nodes) and (is_figure or not next_is_figure)
        if takes_from_below or is_last:
            nodes, runs[index + 1] = (nodes if has_graphics(nodes) else []) + runs[index + 1], []
        yield caption, nodes


def _spread_rows(captions: list[Caption], runs: list[list[Node]]) -> None:
    """Where a row of graphics stands over a row of as many captions, moves each before its own."""
    for start in range(len(captions)):
        graphics = [node for node in runs[start] if has_graphics([node])]
        end = start + len(graphics)
        if start + 1 < end <= len(captions) and not any(map(has_graphics, runs[start + 1 : end])):
            is_row = all(caption.target.kind == "figure" for caption in captions[start:end])
            if is_row:
                runs[start:end] = [[graphic] for graphic in graphics]
