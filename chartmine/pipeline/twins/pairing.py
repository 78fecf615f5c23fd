"""Which questions an edit has its effect on, and their keys on the twin."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct

from chartmine.pipeline.twins.subject import Subject
from extractors.editing import candidate_edits, intended
from qa_generation import ask
from qa_generation.computed.view.labels import clean, quoted
from qa_generation.rekeying import Rekeyed
from storage.records.questions import UNDETERMINED, Evidence, Question
from storage.records.reading import Reading
from storage.records.variants import Edit, EditKind, Effect

EFFECTS: dict[EditKind, Effect] = {
    "legend_swap": "changes",
    "category_swap": "changes",
    "node_swap": "changes",
    "rescale": "changes",
    "recolor": "keeps",
    "legend_removal": "unanswerable",
}
# Questions on one twin. More would let a few figures outweigh the rest.
_MOST_PAIRS: dict[Effect, int] = {"changes": 3, "keeps": 2, "unanswerable": 1}
# Questions that are tried against one edit, and swaps that are tried against one question.
_QUESTIONS_TRIED, _SWAPS_TRIED = 10, 4
# Further questions that are drawn for a figure whose own questions an edit leaves alone.
_SPARE_QUESTIONS = 60
SPARE_MIXES = ((5.0, 4.0, 2.0), (0.0, 1.0, 3.0))
"""Of formats, for one draw after another. An open question takes any new key, where options seldom hold it."""


class Pair(Struct, frozen=True):
    original: Question
    key: Rekeyed
    """On the twin."""


def spare_questions(subject: Subject, draw: int) -> list[Question]:
    """Further questions on the authors' own figure, in words that none of its questions has."""
    readings, taken = subject.sure(subject.readings), {one.question for one in subject.questions}
    asked = ask(
        subject.figure,
        subject.graphics,
        readings,
        seed=-1 - draw,
        limit=_SPARE_QUESTIONS,
        mix=SPARE_MIXES[draw],
    )
    return [one for one in asked.questions if one.answerable and one.question not in taken]


def bearing(edit: Edit, question: Question) -> int:
    """How likely the edit is to have its effect on the question. At 0 it is not worth a try."""
    evidence = question.evidence or Evidence("")
    if edit.kind == "recolor":
        return int(any(point.series for point in evidence.points))
    if edit.kind == "rescale":
        # The new value is hardly ever among the options, or in a range that missed the old one.
        true_range = question.answer == "True" and " is between " in question.question
        return 2 if question.tolerance is not None else int(true_range)
    if edit.kind == "legend_removal":
        return int(_names_a_series(question) and (not question.options or UNDETERMINED in question.options))
    cited = {name for point in evidence.points for name in (point.series, point.x)}
    cited |= {node.text for node in evidence.nodes}
    names = [name for name in map(clean, edit.names) if name]
    said = sum(quoted(name) in question.question for name in names)
    keyed = question.answer in names and (not question.options or set(names) <= set(question.options))
    return 0 if cited.isdisjoint(edit.names) else 1 + said + 3 * keyed


def _names_a_series(question: Question) -> bool:
    """To a question that names none, "the blue one" would be a fair answer."""
    names = {clean(point.series) for point in question.evidence.points} if question.evidence else set()
    return any(name and (quoted(name) in question.question or name in question.options) for name in names)


def pairs_for(
    subject: Subject, edit: Edit, readings: Sequence[Reading], questions: Sequence[Question]
) -> list[Pair]:
    """`readings` are the twin's."""
    likely = sorted((one for one in questions if bearing(edit, one)), key=lambda one: -bearing(edit, one))
    return list(
        islice(_pairs(subject, edit, readings, likely[:_QUESTIONS_TRIED]), _MOST_PAIRS[EFFECTS[edit.kind]])
    )


def _pairs(
    subject: Subject, edit: Edit, readings: Sequence[Reading], questions: Sequence[Question]
) -> Iterator[Pair]:
    effect, twin = EFFECTS[edit.kind], subject.rekeyer(readings)
    for question in questions:
        key = twin.key(question)
        if effect == "unanswerable":
            if key is None and _rests_on_names(subject, question):
                yield Pair(question, Rekeyed(UNDETERMINED, None, Evidence("not_shown(legend)")))
        elif key and (key.keeps(question) if effect == "keeps" else key.changes(question)):
            yield Pair(question, key)


def _rests_on_names(subject: Subject, question: Question) -> bool:
    """Whether another legend would give another key. Without a legend, nothing then decides between the two."""
    swaps = [e for e in candidate_edits(subject.readings, question.question_id) if e.kind == "legend_swap"]
    for swap in sorted(swaps, key=lambda swap: -bearing(swap, question))[:_SWAPS_TRIED]:
        key = subject.rekeyer(intended(subject.readings, swap)).key(question)
        if key and key.changes(question):
            return True
    return False
