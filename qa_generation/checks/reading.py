"""Whether the key is what the writer's own claim gives when it is recomputed from the reading."""

from msgspec.structs import replace

from qa_generation.answers import Number, named, plain, quantity
from qa_generation.checks import chart_claims, graph_claims
from qa_generation.checks.findings import KEY_SHARE, Amount, Contradicted, Names, Unchecked
from qa_generation.checks.wording import key_from_words
from qa_generation.written import Candidate, Claim, Draft
from qa_generation.written.digest import parts_of
from storage.records.questions import Check
from storage.records.reading import Graph

_NAME = "agrees_with_reading"
_CAUSE = "contradicts_reading"


def _hold_amount(draft: Draft, found: Amount, claim: Claim) -> str:
    def miss(text: str) -> float | None:
        said = quantity(text)
        if not isinstance(said, Number):
            return None
        return abs((abs(said.value) if claim.operation == "difference" else said.value) - found.value)

    result, off = f"the reading gives {found.value:.6g}", miss(draft.answer)
    if off is None:
        raise Unchecked("the answer is not a number")
    if off > KEY_SHARE * found.tolerance:
        raise Contradicted(result)
    for option in draft.options:
        if option != draft.answer and (off := miss(option)) is not None and off <= found.tolerance:
            raise Contradicted(f"{result}, and by eye {option!r} is right too")
    return result


def _hold_names(draft: Draft, found: Names) -> str:
    known = tuple({plain(name): name for name in found.known}.values())
    right = set(map(plain, found.right))

    def meant(text: str) -> set[str]:
        indexes = named(text, known)
        return set() if None in indexes else {plain(known[index]) for index in indexes if index is not None}

    result, said = f"the reading gives {', '.join(sorted(found.right)) or 'none'}", meant(draft.answer)
    if not said:
        raise Unchecked("the answer uses no name from the reading")
    if len(said) > 1 and said != right and said & right:
        raise Unchecked("the answer uses several names from the reading")
    if not said <= right:
        raise (Contradicted if found.complete else Unchecked)(result)
    rivals = [meant(option) for option in draft.options if option != draft.answer]
    if said != right and (not rivals or any(rival and rival <= right for rival in rivals)):
        raise Contradicted(f"{result}, so the answer is not the only right one")
    return result


def _by_its_words(candidate: Candidate) -> Candidate:
    try:
        found = key_from_words(candidate.question, candidate.brief.subject.scene)
    except (Unchecked, Contradicted) as outcome:
        passed = False if isinstance(outcome, Contradicted) else None
        return candidate.checked(Check(_NAME, passed, str(outcome)), _CAUSE)
    question = replace(candidate.question, evidence=found.evidence, tolerance=found.tolerance)
    check = Check(_NAME, True, f"the reading gives {found.answer}")
    return replace(candidate, question=question).checked(check, _CAUSE)


def agrees_with_reading(candidate: Candidate) -> Candidate:
    """A question that passes gains the evidence, and an open number the tolerance of its axis."""
    draft, parts = candidate.draft, parts_of(candidate.brief.subject.scene)
    claim = draft.claim
    if parts and candidate.brief.plain:
        return _by_its_words(candidate)
    if not parts or claim is None:
        why = "the writer made no claim" if parts else "the figure has no reading"
        return candidate.checked(Check(_NAME, None, why), _CAUSE)
    try:
        if not 0 <= claim.part < len(parts):
            raise Contradicted(f"the reading has no part {claim.part}")
        part = parts[claim.part]
        found = (
            graph_claims.recompute(claim, part)
            if isinstance(part, Graph)
            else chart_claims.recompute(claim, part)
        )
        result = _hold_amount(draft, found, claim) if isinstance(found, Amount) else _hold_names(draft, found)
    except (Unchecked, Contradicted) as outcome:
        passed = False if isinstance(outcome, Contradicted) else None
        return candidate.checked(Check(_NAME, passed, f"{claim}: {outcome}"), _CAUSE)
    question = replace(candidate.question, evidence=found.evidence)
    if isinstance(found, Amount) and draft.format == "open":
        question = replace(question, tolerance=found.tolerance or None)
    return replace(candidate, question=question).checked(Check(_NAME, True, f"{claim}: {result}"), _CAUSE)
