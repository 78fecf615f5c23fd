"""Where a flow forks: the labels on its arrows, and where its branches meet again."""

from random import Random

import networkx as nx

from qa_generation.computed.facts import Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.templates.flow.diagrams import Diagram, is_short
from qa_generation.computed.templates.flow.options import ANSWER, pick_node, words
from qa_generation.computed.view.labels import distinct, quoted
from storage.records.reading import Edge


def _labelled_fork(diagram: Diagram, rng: Random) -> dict[str, Edge]:
    """A node's arrows by their labels, if each has its own. An arrow listed with none may have one."""
    forks = [node for node in diagram.subjects if len(diagram.arrows[node]) > 1]
    if not forks:
        return {}
    node = rng.choice(forks)
    edges = [edge for edge in diagram.graph.edges if edge.source == node]
    labels = distinct([edge.label for edge in edges])
    # Between arrows that run both ways, a label could be either's.
    if any(node in diagram.arrows[edge.target] for edge in edges if edge.target != node) or len(edges) > len(
        diagram.arrows[node]
    ):
        return {}
    fork = {label: edge for label, edge in zip(labels, edges, strict=True) if label and is_short(label)}
    telling = any(words(label) & words(diagram.parts[edge.target].text) for label, edge in fork.items())
    return fork if len(fork) == len(edges) and not telling else {}


def branch_target(diagram: Diagram, rng: Random) -> Fact | None:
    fork = _labelled_fork(diagram, rng)
    if not fork:
        return None
    label, edge = rng.choice(list(fork.items()))
    pick = pick_node(
        diagram, edge.target, (other.target for other in fork.values()), [edge.source], rng, only=True
    )
    if pick is None:
        return None
    name = diagram.mention(edge.source)
    branch = f"the arrow labelled {quoted(label)}"
    questions = (
        f"which node does {branch} lead to from {name}",
        f"leaving {name} by {branch}, which node is next",
    )
    claim, evidence = (
        f"from {name}, {branch} leads to {ANSWER}",
        diagram.cite_route([edge.source, edge.target]),
    )
    return Fact(rng.choice(questions), claim, pick, "branch", evidence)


def branch_label(diagram: Diagram, rng: Random) -> Fact | None:
    fork = _labelled_fork(diagram, rng)
    labels = [
        label for label, edge in fork.items() if edge.target in diagram.names and edge.target != edge.source
    ]
    if len(labels) < 2:
        return None
    label = rng.choice(labels)
    route = [fork[label].source, fork[label].target]
    arrow = f"the arrow from {diagram.mention(route[0])} to {diagram.mention(route[1])}"
    question = rng.choice((f"what is the label on {arrow}", f"how is {arrow} labelled"))
    claim = f"{arrow} is labelled {ANSWER}"
    return Fact(question, claim, Pick(label, tuple(labels)), "label", diagram.cite_route(route))


def rejoin(diagram: Diagram, rng: Random) -> Fact | None:
    arrows = diagram.arrows
    forks = [node for node in diagram.subjects if len(arrows[node]) == 2]
    if not forks:
        return None
    node = rng.choice(forks)
    one, other = ({start, *nx.descendants(arrows, start)} for start in arrows[node])
    apart, common = one ^ other, one & other
    entries = {end for start in apart for end in arrows[start]} & common
    if len(entries) != 1 or not set(arrows[node]) <= apart or not one | other <= diagram.sure - {node}:
        return None
    (key,) = entries
    pick = pick_node(diagram, key, diagram.names, [node], rng, only=True)
    if pick is None:
        return None
    branches = f"the two branches that leave {diagram.mention(node)}"
    questions = (
        f"at which node do {branches} first meet again",
        f"where do {branches} first come back together",
    )
    routes = ([node, *nx.shortest_path(arrows, start, key)] for start in arrows[node])
    evidence = tuple(dict.fromkeys(cited for route in routes for cited in diagram.cite_route(route)))
    return Fact(rng.choice(questions), f"{branches} first meet again at {ANSWER}", pick, "rejoin", evidence)


TEMPLATES = (
    Template(branch_target, "data_flow", "follow_flow", steps=2),
    Template(branch_label, "structure", "retrieve_value"),
    Template(rejoin, "structure", "follow_flow", steps=3),
)
