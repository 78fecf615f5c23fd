"""Recomputes a claim about a flowchart."""

from qa_generation.checks.findings import Amount, Names, Unchecked, index_of
from qa_generation.written import Claim
from storage.records.questions import Evidence
from storage.records.reading import Edge, Graph, Node


def _node(graph: Graph, name: str) -> Node:
    """By its id, or else its text."""
    by_id = [node for node in graph.nodes if node.id == name]
    sure = graph.complete and all(name not in (group.id, group.text) for group in graph.groups)
    return by_id[0] if by_id else graph.nodes[index_of(name, [n.text for n in graph.nodes], complete=sure)]


def _links(graph: Graph, node: Node, *, outwards: bool) -> dict[str, Edge]:
    """Arrows by the id at their other end."""
    arrows = (edge for edge in graph.edges if edge.directed)
    if outwards:
        return {edge.target: edge for edge in arrows if edge.source == node.id}
    return {edge.source: edge for edge in arrows if edge.target == node.id}


def recompute(claim: Claim, graph: Graph) -> Amount | Names:
    nodes, operation = [_node(graph, name) for name in claim.names], claim.operation
    ids = {node.id for node in nodes}
    # A line with no arrowhead may be meant either way.
    complete = all(node.complete for node in nodes) and all(
        edge.directed for edge in graph.edges if ids & {edge.source, edge.target}
    )
    match operation, nodes:
        case "next" | "previous" | "count_outputs" | "count_inputs", [node]:
            links = _links(graph, node, outwards=operation in ("next", "count_outputs"))
            reached, edges = list(links), tuple(links.values())
        case "between", [first, last]:
            out, into = _links(graph, first, outwards=True), _links(graph, last, outwards=False)
            reached = [middle for middle in out if middle in into]
            edges = tuple(edge for middle in reached for edge in (out[middle], into[middle]))
        case "edge_label", [first, last]:
            edges = tuple(e for e in graph.edges if (e.source, e.target) == (first.id, last.id) and e.label)
            if not edges:
                raise Unchecked("no words were read on such an arrow")
            labels = tuple(edge.label for edge in graph.edges if edge.label)
            right = frozenset(edge.label for edge in edges if edge.label)
            return Names(right, labels, Evidence(operation, edges=edges), complete)
        case _:
            raise Unchecked("the operation does not take these arguments")
    evidence = Evidence(operation, edges=edges)
    if operation.startswith("count"):
        if not complete:
            raise Unchecked("not every line at the node was read")
        return Amount(len(reached), 0, evidence)
    texts = {node.id: node.text for node in graph.nodes} | {
        group.id: group.text or "" for group in graph.groups
    }
    right = frozenset(texts.get(one) or "an unnamed node" for one in reached)
    return Names(right, tuple(filter(None, texts.values())), evidence, complete)
