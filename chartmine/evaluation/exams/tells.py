"""Whether one question on a figure could give away the key of another, as far as their rows tell."""

import msgspec

from qa_generation.answers import plain
from storage.records.questions import UNDETERMINED, Evidence
from storage.versions import QuestionRow

# The share of their words that two questions with no evidence must have in common to be taken for one.
_ALIKE = 0.7


def _marks(row: QuestionRow) -> set[object]:
    """What its key rests on."""
    if row.evidence is None:
        return set()
    evidence = msgspec.json.decode(row.evidence, type=Evidence)
    return {
        *((point.graphic_id, point.panel, point.series, point.x) for point in evidence.points),
        *(end for edge in evidence.edges for end in (edge.source, edge.target)),
        *(node.id for node in evidence.nodes),
    }


def _states(one: QuestionRow, other: QuestionRow) -> bool:
    """Whether what is shown with the one holds the other's key."""
    if other.format == "true_false" or other.answer in (None, UNDETERMINED):
        return False
    text = (one.caption or "", *one.context) if one.needs == "image_and_text" else ()
    shown = plain("\n".join((one.question, *text)))
    return f" {plain(other.answer or '')} " in f" {shown} "


def _reworded(one: QuestionRow, other: QuestionRow) -> bool:
    first, second = ({*plain(row.question).split()} for row in (one, other))
    return len(first & second) >= _ALIKE * len(first | second)


def tell_on(one: QuestionRow, other: QuestionRow) -> bool:
    """Both are about the same figure, or about it and its twin.

    One who has seen two pictures of a figure can spot the edit, and can answer about each from the other.
    """
    if one.variant_id != other.variant_id:
        return True
    if one.family_id == other.family_id or _states(one, other) or _states(other, one):
        return True
    first, second = _marks(one), _marks(other)
    return bool(first & second) if first and second else _reworded(one, other)
