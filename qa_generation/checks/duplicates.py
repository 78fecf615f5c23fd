"""Whether a figure already has the question, in the same words or about the same marks."""

from collections.abc import Iterable

from qa_generation.answers import plain
from qa_generation.written import Candidate
from storage.records.questions import Check, Question

# The share of their words that two questions with one key have in common when one rewords the other.
_ALIKE = 0.8
_FILLER = frozenset(
    plain(
        "a an the of in on at to for by is are was does do has have this that it its what which true false or "
        "according judging look consider shown shows figure plot chart diagram approximate approximately roughly about"
    ).split()
)
# Two questions that differ in one of these ask different things, however long they are.
_DECISIVE = frozenset(
    plain(
        "highest lowest higher lower largest smallest most least more less above below before after first last "
        "left right top bottom upper middle not"
    ).split()
)


def _gist(question: Question) -> frozenset[str]:
    return frozenset(plain(question.question).split()) - _FILLER


def _reworded(one: Question, other: Question) -> bool:
    first, second = _gist(one), _gist(other)
    if first == second and plain(one.question) == plain(other.question):
        return True
    differs = any(word in _DECISIVE or word[-1].isdigit() for word in first ^ second)
    alike = not differs and len(first & second) >= _ALIKE * len(first | second)
    # Most statements share their key with half of the others, so it tells nothing.
    same_key = plain(one.answer) == plain(other.answer)
    return (first == second and same_key) or (alike and same_key and one.format != "true_false")


def _fact(question: Question) -> tuple[object, ...] | None:
    """What the key rests on, whatever the wording and the format."""
    evidence = question.evidence
    if evidence is None or not question.answerable or not (evidence.points or evidence.edges):
        return None
    points = frozenset(
        (p.graphic_id, p.panel, p.series or f"{p.y:.2g}", p.x if isinstance(p.x, str) else f"{p.x:.3g}")
        for p in evidence.points
    )
    return evidence.operation, points, frozenset((edge.source, edge.target) for edge in evidence.edges)


def not_duplicate(candidate: Candidate, earlier: Iterable[Question]) -> Candidate:
    own = [question for question in (candidate.question, candidate.opposite) if question]
    fact = _fact(candidate.question)
    for other in earlier:
        if other.figure_id == candidate.question.figure_id and (
            (fact and fact == _fact(other)) or any(_reworded(question, other) for question in own)
        ):
            return candidate.checked(
                Check("not_duplicate", False, f"repeats {other.question_id}"), "duplicate"
            )
    return candidate.checked(Check("not_duplicate", True), "duplicate")
