"""What one node is joined to."""

import re
from random import Random

from qa_generation.computed.facts import BLANK, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.flow.diagrams import Diagram
from qa_generation.computed.templates.flow.options import ANSWER, pick_node, which
from qa_generation.computed.templates.marks.chances import draw_count

# Names that say by themselves where a flow starts or ends.
TELLING = re.compile(r"input|output|start|begin|\bend\b|stop|result|final|source|root|success|fail", re.I)


def next_node(diagram: Diagram, rng: Random) -> Fact | None:
    return _neighbour(diagram, rng, forward=True)


def input_node(diagram: Diagram, rng: Random) -> Fact | None:
    return _neighbour(diagram, rng, forward=False)


def _neighbour(diagram: Diagram, rng: Random, *, forward: bool) -> Fact | None:
    arrows = diagram.along(forward=forward)
    nodes = [node for node in diagram.subjects if arrows[node]]
    if not nodes:
        return None
    node = rng.choice(nodes)
    right = list(arrows[node])
    key = rng.choice(right)
    # A person may look through a junction or a sign to what lies behind it.
    behind = {far for near in right if near not in diagram.names for far in arrows[near]}
    wrong = set(diagram.names) - {*right, *behind}
    pick = pick_node(diagram, key, wrong, [node], rng, only=len(right) == 1)
    if pick is None:
        return None
    name = diagram.mention(node)
    if forward:
        questions = (
            f"{which(pick)} does an arrow from {name} point to",
            f"{which(pick)} does {name} lead to directly",
            f"following the arrows, {which(pick)} comes directly after {name}",
        )
        claim, route = f"an arrow leads from {name} directly to {ANSWER}", [node, key]
    else:
        questions = (
            f"{which(pick)} has an arrow pointing to {name}",
            f"{which(pick)} feeds directly into {name}",
            f"following the arrows, {which(pick)} comes directly before {name}",
        )
        claim, route = f"{name} receives an arrow directly from {ANSWER}", [key, node]
    operation = "successor" if forward else "predecessor"
    return Fact(rng.choice(questions), claim, pick, operation, diagram.cite_route(route))


def count_neighbours(diagram: Diagram, rng: Random) -> Fact | None:
    forward = rng.random() < 0.5
    arrows = diagram.along(forward=forward)
    drawn = draw_count(
        [
            (len(arrows[node]), node)
            for node in diagram.subjects
            if arrows[node] and node not in arrows[node] and all(diagram.parts[n].text for n in arrows[node])
        ],
        rng,
    )
    if drawn is None:
        return None
    pick, node = drawn
    name = diagram.mention(node)
    if forward:
        questions = (
            f"how many nodes does {name} point to directly",
            f"how many nodes get an arrow from {name}",
        )
        claim = f"the number of nodes that {name} points to directly is {BLANK}"
    else:
        questions = (f"how many nodes feed directly into {name}", f"how many nodes have an arrow to {name}")
        claim = f"the number of nodes with an arrow to {name} is {BLANK}"
    edges = [diagram.edges(*((node, other) if forward else (other, node)))[0] for other in arrows[node]]
    operation = "count_successors" if forward else "count_predecessors"
    return Fact(rng.choice(questions), claim, pick, operation, (*diagram.cite([node, *arrows[node]]), *edges))


def end_node(diagram: Diagram, rng: Random) -> Fact | None:
    last = rng.random() < 0.5
    arrows = diagram.along(forward=last)
    nodes = [node for node in diagram.subjects if not TELLING.search(diagram.names[node])]
    ends = [node for node in nodes if not arrows[node] and diagram.arrows.degree(node)]
    if not ends:
        return None
    key = rng.choice(ends)
    pick = pick_node(
        diagram, key, (node for node in nodes if set(arrows[node]) - {node}), [], rng, only=False
    )
    if pick is None:
        return None
    role, way = ("an end point", "leaving it") if last else ("a starting point", "pointing to it")
    feat = rng.choice((f"has no arrow {way}", f"is {role}, with no arrow {way}"))
    operation = "no_successor" if last else "no_predecessor"
    return Fact(f"{which(pick)} {feat}", f"{ANSWER} {feat}", pick, operation, diagram.cite([key]))


TEMPLATES = (
    Template(next_node, "data_flow", "follow_flow"),
    Template(input_node, "data_flow", "follow_flow"),
    Template(count_neighbours, "structure", "follow_flow"),
    Template(end_node, "structure", "follow_flow"),
)
