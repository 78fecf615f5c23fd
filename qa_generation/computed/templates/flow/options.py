"""Wrong nodes that are as plausible as the right one."""

import math
import re
from collections.abc import Iterable, Sequence
from random import Random

import networkx as nx

from qa_generation.computed.facts import BLANK, Pick
from qa_generation.computed.templates.flow.diagrams import Diagram
from qa_generation.computed.view.labels import quoted

ANSWER = quoted(BLANK)
_RIVALS = 3
# Arrows: nodes further off than this are all alike far away.
_FAR = 3
_WORD = re.compile(r"[^\W_]+")


def words(text: str | None) -> set[str]:
    return set(_WORD.findall((text or "").casefold()))


def rivals(diagram: Diagram, key: str, wrong: Iterable[str], named: Sequence[str]) -> list[str]:
    """Those that share as many words with the `named` parts as the key does, the nearest to them first."""
    said = set().union(*(words(diagram.parts[part].text) for part in named))
    shared = len(said & words(diagram.names[key]))
    pool = set(wrong) - {key, *named}
    alike = [
        node for node, name in diagram.names.items() if node in pool and len(said & words(name)) == shared
    ]
    anchors = {part for part in named if part in diagram.arrows} or {key}
    steps = nx.multi_source_dijkstra_path_length(diagram.arrows.to_undirected(as_view=True), anchors, _FAR)
    return sorted(
        alike, key=lambda node: (steps.get(node, _FAR), math.dist(diagram.box(node), diagram.box(key)))
    )


def _around(diagram: Diagram, key: str, nodes: Sequence[str], rng: Random) -> list[str]:
    """The first few, with a random number of them shorter than the key. Empty if they are not to be had."""
    count, length = min(_RIVALS, len(nodes)), len(diagram.names[key])
    fewer = rng.randint(0, count)
    shorter = [node for node in nodes if len(diagram.names[node]) <= length][:fewer]
    longer = [node for node in nodes if len(diagram.names[node]) >= length and node not in shorter]
    chosen = [*shorter, *longer[: count - fewer]]
    return chosen if len(chosen) == count else []


def pick_node(
    diagram: Diagram, key: str, wrong: Iterable[str], named: Sequence[str], rng: Random, *, only: bool
) -> Pick | None:
    """`only` says that no other node of the diagram would be right."""
    if key not in diagram.names or key in named:
        return None
    nodes = [key, *_around(diagram, key, rivals(diagram, key, wrong, named), rng)]
    names = tuple(diagram.names[node] for node in nodes)
    return Pick(names[0], names, open_ended=only) if len(nodes) > 1 else None


def which(pick: Pick) -> str:
    return "which node" if pick.open_ended else "which of these nodes"
