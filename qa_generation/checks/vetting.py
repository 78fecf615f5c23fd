"""Takes a paper's candidates through the checks. One that fails a check meets none of the later ones."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from qa_generation.checks.duplicates import not_duplicate
from qa_generation.checks.form import well_formed
from qa_generation.checks.reading import agrees_with_reading
from qa_generation.checks.trials import handicapped, second_model
from qa_generation.written import Candidate
from storage.records.failures import Problem
from storage.records.questions import Check, Question
from vision_models import Model


class Vetted(Struct, frozen=True):
    questions: tuple[Question, ...]
    """Those that passed, and as `RejectedQuestion` those that did not."""
    unchecked: tuple[tuple[Question, Problem], ...]
    """Those for which a call to the checker failed."""


def _screened(candidates: Sequence[Candidate], existing: Sequence[Question]) -> list[Candidate]:
    """The checks that cost nothing. A wrong question must not make a right one a duplicate, so those come last."""
    earlier, screened = list(existing), []
    taken: Counter[object] = Counter()
    for candidate in map(well_formed, candidates):
        if not candidate.cause:
            candidate = agrees_with_reading(candidate)
        if not candidate.cause:
            candidate = not_duplicate(candidate, earlier)
        brief, form = candidate.brief, candidate.question.format
        if not candidate.cause and taken[brief, form] >= brief.formats[form]:
            detail = f"{brief.formats[form]} of the format {form} were asked for"
            candidate = candidate.checked(Check("asked_for", False, detail), "surplus")
        if not candidate.cause:
            taken[brief, form] += 1
            earlier.append(candidate.question)
        screened.append(candidate)
    return screened


def vet(candidates: Sequence[Candidate], existing: Sequence[Question], checker: Model) -> Vetted:
    """`existing` holds the questions that the figures already have."""
    current, unchecked = _screened(candidates, existing), []
    for trial in (second_model, handicapped):
        results = iter(trial([candidate for candidate in current if not candidate.cause], checker))
        pairs = [(candidate, candidate if candidate.cause else next(results)) for candidate in current]
        unchecked += [(before.question, after) for before, after in pairs if isinstance(after, Problem)]
        current = [after for _, after in pairs if isinstance(after, Candidate)]
    return Vetted(tuple(candidate.record() for candidate in current), tuple(unchecked))
