"""Which titled frame holds which node."""

from random import Random

import shapely

from qa_generation.computed.facts import Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.templates.flow.diagrams import Diagram
from qa_generation.computed.templates.flow.options import ANSWER, pick_node, which, words
from qa_generation.computed.view.labels import quoted


def _is_outside(diagram: Diagram, node: str, group: str) -> bool:
    return shapely.box(*diagram.box(node)).disjoint(shapely.box(*diagram.box(group)))


def _draw_member(diagram: Diagram, rng: Random) -> tuple[str, str] | None:
    """The group is drawn first, so that the fullest is the answer no more often than another."""
    if not diagram.group_names:
        return None
    group = rng.choice(list(diagram.group_names))
    members = [node for node in diagram.names if diagram.parts[node].group == group]
    return (rng.choice(members), group) if members else None


def group_of(diagram: Diagram, rng: Random) -> Fact | None:
    drawn = _draw_member(diagram, rng)
    if drawn is None:
        return None
    node, group = drawn
    titles, said = diagram.group_names, words(diagram.names[node])
    outside = [other for other in titles if _is_outside(diagram, node, other)]
    wrong = [titles[g] for g in outside if len(said & words(titles[g])) == len(said & words(titles[group]))]
    if not wrong:
        return None
    pick = Pick(titles[group], (titles[group], *wrong), open_ended=len(outside) == len(titles) - 1)
    name, groups = (
        diagram.mention(node),
        "which labelled group" if pick.open_ended else "which of these groups",
    )
    question = rng.choice((f"{groups} contains {name}", f"inside {groups} is {name} drawn"))
    return Fact(question, f"{name} is inside the group {ANSWER}", pick, "group_of", diagram.cite(drawn))


def group_member(diagram: Diagram, rng: Random) -> Fact | None:
    drawn = _draw_member(diagram, rng)
    if drawn is None:
        return None
    node, group = drawn
    wrong = (other for other in diagram.names if _is_outside(diagram, other, group))
    pick = pick_node(diagram, node, wrong, [group], rng, only=False)
    if pick is None:
        return None
    feat = f"{rng.choice(('is drawn inside', 'belongs to'))} the group {quoted(diagram.group_names[group])}"
    return Fact(f"{which(pick)} {feat}", f"{ANSWER} {feat}", pick, "member_of", diagram.cite(drawn))


TEMPLATES = (
    Template(group_of, "structure", "identify_hierarchy"),
    Template(group_member, "structure", "identify_hierarchy"),
)
