"""Ways of two or more arrows from one node to another."""

from itertools import pairwise, product
from random import Random

import networkx as nx

from qa_generation.computed.facts import BLANK, Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.templates.flow.diagrams import Diagram
from qa_generation.computed.templates.flow.options import ANSWER, pick_node, rivals, which
from qa_generation.computed.templates.marks.chances import draw_count

# Arrows: a longer route is a test of patience.
_LONGEST_ROUTE = 6


def _shortest_routes(diagram: Diagram, start: str, *, forward: bool = True) -> list[list[str]]:
    """To each named node two or more arrows on, as far out as no unlisted arrow could be a short cut."""
    routes = nx.single_source_shortest_path(diagram.along(forward=forward), start, _LONGEST_ROUTE)
    doubt = min((len(route) for end, route in routes.items() if end not in diagram.sure), default=len(routes))
    return [route for end, route in routes.items() if 2 < len(route) <= doubt and end in diagram.names]


def _draw_route(diagram: Diagram, arrows: int, rng: Random, *, forward: bool = True) -> list[str] | None:
    if not diagram.subjects:
        return None
    routes = _shortest_routes(diagram, rng.choice(diagram.subjects), forward=forward)
    routes = [route for route in routes if len(route) == arrows + 1]
    return rng.choice(routes) if routes else None


def two_steps_on(diagram: Diagram, rng: Random) -> Fact | None:
    forward = rng.random() < 0.5
    route = _draw_route(diagram, 2, rng, forward=forward)
    if route is None:
        return None
    arrows, start = diagram.along(forward=forward), route[0]
    right = {far for near in arrows[start] for far in arrows[near]}
    pick = pick_node(diagram, route[-1], set(diagram.names) - right, [start], rng, only=len(right) == 1)
    if pick is None:
        return None
    name = diagram.mention(start)
    if forward:
        feat = f"is reached from {name} by following exactly two arrows"
        other = f"lies exactly two steps after {name} along the arrows"
    else:
        feat = f"leads to {name} in exactly two steps along the arrows"
        other = f"is reached by tracing exactly two arrows backwards from {name}"
    feat = rng.choice((feat, other))
    evidence = diagram.cite_route(route if forward else route[::-1])
    return Fact(
        f"{which(pick)} {feat}", f"{ANSWER} {feat}", pick, "two_on" if forward else "two_back", evidence
    )


def node_between(diagram: Diagram, rng: Random) -> Fact | None:
    route = _draw_route(diagram, 2, rng)
    if route is None:
        return None
    start, key, end = route
    right = {node for node in diagram.arrows[start] if end in diagram.arrows[node]}
    pick = pick_node(diagram, key, set(diagram.names) - right, [start, end], rng, only=len(right) == 1)
    if pick is None:
        return None
    first, last = diagram.mention(start), diagram.mention(end)
    feat = rng.choice(
        (
            f"receives an arrow from {first} and sends one to {last}",
            f"is the single stop on a two-step route from {first} to {last}",
        )
    )
    return Fact(f"{which(pick)} {feat}", f"{ANSWER} {feat}", pick, "between", diagram.cite_route(route))


def route_length(diagram: Diagram, rng: Random) -> Fact | None:
    routes = [route for start in diagram.subjects for route in _shortest_routes(diagram, start)]
    drawn = draw_count([(len(route) - 2, route) for route in routes], rng)
    if drawn is None:
        return None
    pick, route = drawn
    first, last = diagram.mention(route[0]), diagram.mention(route[-1])
    way = f"the shortest route along the arrows from {first} to {last}"
    questions = (
        f"how many nodes does {way} pass through, not counting those two",
        f"how many intermediate nodes lie on {way}",
    )
    claim = f"the number of intermediate nodes on {way} is {BLANK}"
    return Fact(rng.choice(questions), claim, pick, "count_between", diagram.cite_route(route))


def route_taken(diagram: Diagram, rng: Random) -> Fact | None:
    """Each of the two stops is right in half of the options, so a vote among them tells nothing."""
    route = _draw_route(diagram, 3, rng)
    if route is None or not all(node in diagram.names and "→" not in diagram.names[node] for node in route):
        return None
    start, first, second, end = route
    others, stops = set(diagram.names) - set(route), []
    for stop in (first, second):
        rival = rivals(diagram, stop, others, [start, end])[:1]
        others -= set(rival)
        stops.append([stop, *rival])
    ways = list(product(*stops))
    open_ways = [w for w in ways if all(b in diagram.arrows[a] for a, b in pairwise((start, *w, end)))]
    if len(ways) < 2 or len(open_ways) > 1:
        return None
    options = tuple(" → ".join(diagram.names[node] for node in way) for way in ways)
    ends = f"from {diagram.mention(start)} to {diagram.mention(end)}"
    questions = (
        f"which two nodes, in order, make up a three-step route {ends}",
        f"through which two nodes, one directly after the other, do the arrows lead {ends} in three steps",
    )
    claim = f"the arrows lead {ends} in three steps, by way of {ANSWER}"
    pick = Pick(options[0], options, open_ended=False)
    return Fact(rng.choice(questions), claim, pick, "route", diagram.cite_route(route))


TEMPLATES = (
    Template(two_steps_on, "data_flow", "follow_flow", steps=2),
    Template(node_between, "data_flow", "follow_flow", steps=2),
    Template(route_length, "structure", "follow_flow", steps=3),
    Template(route_taken, "data_flow", "follow_flow", steps=3),
)
