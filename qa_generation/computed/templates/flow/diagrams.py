"""A flowchart as a directed graph, with the nodes that can be named and those whose arrows are all known."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import networkx as nx
from msgspec import Struct

from qa_generation.computed.families import Declined, Topic
from qa_generation.computed.view import Scene, Unaskable
from qa_generation.computed.view.labels import distinct, is_numeral, quoted
from qa_generation.computed.view.rulers import Frame
from qa_generation.computed.view.scene import within
from storage.records.figures import Graphic
from storage.records.geometry import Box
from storage.records.questions import EvidenceNode
from storage.records.reading import Edge, Graph, Group, Node

# With fewer named nodes there is no wrong option. With more nodes, finding one is a search and not a question.
_FEWEST_NAMED = 3
_MOST_NODES = 40
# Characters: a longer text is a description, which nobody would use as a name.
_LONGEST_NAME = 50
# Pixels: the text of a lower node cannot be read.
_LOWEST_NODE = 10.0
# What TeX leaves of a reference that it could not resolve.
_UNRESOLVED = ("[?]", "??")


class Diagram(Struct, frozen=True, eq=False):
    graphic_id: str
    frame: Frame
    graph: Graph
    parts: dict[str, Node | Group]
    arrows: nx.DiGraph[str]
    """Between nodes. Lines with no head, and arrows at groups, are not in it."""
    names: dict[str, str]
    """Of the nodes that a question can refer to, in reading order."""
    group_names: dict[str, str]
    sure: frozenset[str]
    """The nodes whose every connection is one of `arrows`, and which have a text, so are no mere junction."""

    @property
    def subjects(self) -> list[str]:
        return [node for node in self.names if node in self.sure]

    def along(self, *, forward: bool) -> nx.DiGraph[str]:
        return self.arrows if forward else self.arrows.reverse(copy=False)

    def mention(self, node: str) -> str:
        return quoted(self.names[node])

    def box(self, part: str) -> Box:
        return self.frame.pixels(self.parts[part].bbox or (0, 0, 0, 0))

    def edges(self, source: str, target: str) -> list[Edge]:
        return [edge for edge in self.graph.edges if (edge.source, edge.target) == (source, target)]

    def cite(self, parts: Iterable[str]) -> tuple[EvidenceNode, ...]:
        return tuple(
            EvidenceNode(self.graphic_id, part, self.parts[part].text, within(self.box(part), self.frame))
            for part in parts
        )

    def cite_route(self, route: Sequence[str]) -> tuple[EvidenceNode | Edge, ...]:
        return (*self.cite(dict.fromkeys(route)), *(self.edges(*pair)[0] for pair in pairwise(route)))


def diagrams_of(scene: Scene) -> Iterator[Topic[Diagram] | Declined]:
    shown = [graphic for graphic in scene.graphics if graphic.box]
    for graphic in shown:
        reading = scene.readings.get(graphic.graphic_id)
        if reading and reading.graph and reading.size and graphic.box:
            part = graphic.graphic_id, None
            try:
                diagram = _diagram(graphic.graphic_id, Frame(graphic.box, reading.size), reading.graph)
                yield Topic(diagram, _place(diagram, graphic, shown), (part,))
            except Unaskable as refusal:
                yield Declined(part, str(refusal))


def is_short(text: str) -> bool:
    return len(text) <= _LONGEST_NAME and not any(sign in text for sign in _UNRESOLVED)


def _diagram(graphic_id: str, frame: Frame, graph: Graph) -> Diagram:
    if len(graph.nodes) > _MOST_NODES:
        raise Unaskable("too_many_nodes")
    everything: list[Node | Group] = [*graph.nodes, *graph.groups]
    parts = {part.id: part for part in everything}
    texts = zip(everything, distinct([part.text for part in everything]), strict=True)
    # A bare number could be an edge's label or a count, and numbers give their order away.
    named = {p.id: t for p, t in texts if t and is_short(t) and not is_numeral(t) and _is_legible(p, frame)}
    names = {node.id: named[node.id] for node in graph.nodes if node.id in named}
    if len(names) < _FEWEST_NAMED:
        raise Unaskable("nodes_not_named")
    arrows: nx.DiGraph[str] = nx.DiGraph()
    arrows.add_nodes_from(node.id for node in graph.nodes)
    doubted = set()
    for edge in graph.edges:
        if edge.directed and edge.source in arrows and edge.target in arrows:
            arrows.add_edge(edge.source, edge.target)
        else:
            doubted |= {edge.source, edge.target}
    sure = frozenset(
        node.id
        for node in graph.nodes
        if node.complete and node.text.strip() and doubted.isdisjoint(_with_groups(node, parts))
    )
    group_names = {group.id: named[group.id] for group in graph.groups if group.id in named}
    return Diagram(graphic_id, frame, graph, parts, arrows, names, group_names, sure)


def _is_legible(part: Node | Group, frame: Frame) -> bool:
    left, top, right, bottom = frame.pixels(part.bbox or (0, 0, 0, 0))
    return min(right - left, bottom - top) >= _LOWEST_NODE


def _with_groups(part: Node | Group, parts: dict[str, Node | Group]) -> list[str]:
    return [part.id, *(_with_groups(parts[part.group], parts) if part.group else ())]


def _place(diagram: Diagram, graphic: Graphic, shown: Sequence[Graphic]) -> str:
    if len(shown) == 1:
        return "the diagram"
    if subcaption := distinct([other.subcaption for other in shown])[shown.index(graphic)]:
        return f"the subfigure {quoted(subcaption.removesuffix('.'))}"
    left, top, right, bottom = diagram.frame.box
    others = [other.box for other in shown if other.box and other is not graphic]
    most = "most" if len(others) > 1 else ""
    sides = {
        f"left{most}": all(box[0] >= right for box in others),
        f"right{most}": all(box[2] <= left for box in others),
        "top": all(box[1] >= bottom for box in others),
        "bottom": all(box[3] <= top for box in others),
    }
    side = next((side for side, alone in sides.items() if alone), None)
    # A graph in pieces may be several diagrams, of which only one is at that side.
    if side is None or not nx.is_weakly_connected(diagram.arrows):
        raise Unaskable("diagram_not_named")
    return f"the {side} diagram"
