"""What can and cannot be reached. That nothing leads somewhere is known only if every node on the way is sure."""

from random import Random

import networkx as nx

from qa_generation.computed.facts import Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.flow.diagrams import Diagram
from qa_generation.computed.templates.flow.options import ANSWER, pick_node, which


def _all_reached(diagram: Diagram, node: str, *, forward: bool) -> set[str] | None:
    """By one arrow or more, so the node itself if it is on a loop. None if an unlisted arrow could add to them."""
    arrows = diagram.along(forward=forward)
    reached = {far for near in arrows[node] for far in (near, *nx.descendants(arrows, near))}
    return reached if {node, *reached} <= diagram.sure else None


def reachable(diagram: Diagram, rng: Random) -> Fact | None:
    return _reach(diagram, rng, can=True)


def unreachable(diagram: Diagram, rng: Random) -> Fact | None:
    return _reach(diagram, rng, can=False)


def _reach(diagram: Diagram, rng: Random, *, can: bool) -> Fact | None:
    if not diagram.subjects:
        return None
    node, forward = rng.choice(diagram.subjects), rng.random() < 0.5
    arrows, reached = diagram.along(forward=forward), _all_reached(diagram, node, forward=forward)
    if reached is None:
        return None
    others = [other for other in diagram.subjects if other != node and diagram.arrows.degree(other)]
    # A direct neighbour would make it a question of one step.
    far = [other for other in others if other in reached and other not in arrows[node]]
    cut_off = [other for other in others if other not in reached]
    right, wrong = (far, cut_off) if can else (cut_off, far)
    key = rng.choice(right) if right else None
    pick = pick_node(diagram, key, wrong, [node], rng, only=False) if key else None
    if key is None or pick is None:
        return None
    name, able, no = diagram.mention(node), "can" if can else "cannot", "a" if can else "no"
    if forward:
        feats = (
            f"{able} be reached from {name} by following arrows",
            f"has {no} chain of arrows leading to it from {name}",
        )
    else:
        feats = (
            f"{able} reach {name} by following arrows",
            f"has {no} chain of arrows leading from it to {name}",
        )
    feat = rng.choice(feats)
    if can:
        route = nx.shortest_path(diagram.arrows, *((node, key) if forward else (key, node)))
        evidence = diagram.cite_route(route)
    else:
        evidence = diagram.cite([node, key])
    operation = f"{'' if can else 'not_'}{'downstream' if forward else 'upstream'}"
    return Fact(f"{which(pick)} {feat}", f"{ANSWER} {feat}", pick, operation, evidence)


def on_loop(diagram: Diagram, rng: Random) -> Fact | None:
    arrows = diagram.arrows
    # Nobody calls an arrow with two heads a loop.
    one_way = arrows.subgraph(diagram.sure).edge_subgraph(e for e in arrows.edges if e[0] not in arrows[e[1]])
    looped = {node for part in nx.strongly_connected_components(one_way) if len(part) > 1 for node in part}
    right = [node for node in diagram.subjects if node in looped]
    if not right:
        return None
    key = rng.choice(right)
    wrong = [
        node
        for node in diagram.subjects
        for reached in (_all_reached(diagram, node, forward=True), _all_reached(diagram, node, forward=False))
        if reached is not None and node not in reached
    ]
    pick = pick_node(diagram, key, wrong, [], rng, only=False)
    if pick is None:
        return None
    feat = rng.choice(("lies on a loop of arrows", "can be returned to by following arrows from it"))
    back = (nx.shortest_path(arrows, start, key) for start in arrows[key] if nx.has_path(arrows, start, key))
    evidence = diagram.cite_route([key, *min(back, key=len)])
    return Fact(f"{which(pick)} {feat}", f"{ANSWER} {feat}", pick, "on_cycle", evidence)


TEMPLATES = (
    Template(reachable, "data_flow", "follow_flow", steps=2),
    Template(unreachable, "data_flow", "follow_flow", steps=2),
    Template(on_loop, "structure", "follow_flow", steps=2),
)
