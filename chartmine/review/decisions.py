"""From what a reviewer said to a row of `reviews`. The app and pushed files both come through here."""

import math
import re
from datetime import UTC, datetime
from typing import get_args

import msgspec
from msgspec.structs import replace

from chartmine.review.records import Card, Decision, Draft, Refused, Task
from qa_generation.answers import Choice, Key, matches, parse, quantity
from storage.records.figures import ASKED_KINDS, ChartType
from storage.records.questions import UNDETERMINED, Format, Question, question_id_of
from storage.records.reviews import REVIEWER, Edit, Review

REASONS = {
    "reject": {
        "wrong_key": "The key is wrong",
        "ambiguous": "More than one answer is right",
        "unreadable": "The answer cannot be read from the figure",
        "no_figure_needed": "It can be answered without the figure",
        "bad_wording": "The wording is unclear or garbled",
        "bad_options": "The options are flawed",
        "duplicate": "It repeats another question",
        "other": "Something else",
    },
    "reject_figure": {
        "bad_render": "The picture is cut off or drawn wrongly",
        "illegible": "It is too small or crowded to read",
        "wrong_caption": "The caption belongs to another figure",
        "unsuitable": "It should not be published",
        "other": "Something else",
    },
    "reject_reading": {
        "wrong_values": "Values or axes were misread",
        "wrong_names": "Series, labels or boxes have the wrong names",
        "missed_marks": "Marks or arrows were missed",
        "other": "Something else",
    },
}
"""For each verdict that takes a reason, the fixed words and what they mean."""
ON_QUESTION = ("accept", "reject", "edit")
"""The verdicts that settle the question that was shown."""

_LONGEST_TEXT = 2000  # characters in a question, an option, an answer or a note
_LONGEST_NAME = 80
_MOST_OPTIONS = 26  # one for each letter
_LONGEST_SECONDS = 86_400
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


def reviewer_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise Refused(f"a reviewer's name has 1 to {_LONGEST_NAME} printable characters")
    return name


def checked_text(text: str, what: str) -> str:
    text = text.strip()
    if not text:
        raise Refused(f"{what} is empty")
    if len(text) > _LONGEST_TEXT:
        raise Refused(f"{what} has over {_LONGEST_TEXT} characters")
    if _NOT_TEXT.search(text):
        raise Refused(f"{what} holds a control character")
    return text


def answered_right(response: str, question: Question) -> bool | None:
    """None where only a person can tell: other words than those of an open question's key may mean the same."""
    key = Key.of(question)
    # The app sends an option's text, which must not be taken for a letter.
    parsed = Choice(key.options.index(response)) if response in key.options else parse(response, key)
    if matches(parsed, key):
        return True
    worded = question.format == "open" and question.answerable and quantity(question.answer) is None
    return None if worded and response != UNDETERMINED else False


def _key(form: Format, answer: str, options: tuple[str, ...]) -> str:
    """The key in its stored spelling."""
    if form != "choice" and options:
        raise Refused(f"a question of the format {form} has no options")
    if form == "choice" and not 2 <= len(options) <= _MOST_OPTIONS:
        raise Refused(f"a choice needs 2 to {_MOST_OPTIONS} options")
    if len(set(options)) < len(options):
        raise Refused("two options are the same")
    if answer.casefold() == UNDETERMINED.casefold():
        return UNDETERMINED
    if form == "choice" and answer not in options:
        raise Refused(f"the answer is the text of one of the options, and {answer!r} is not")
    if form == "true_false" and answer.capitalize() not in ("True", "False"):
        raise Refused(f"the answer is True or False, and not {answer!r}")
    return answer.capitalize() if form == "true_false" else answer


def _tolerance(draft: Draft, base: Question, form: Format, key: str) -> float | None:
    if draft.tolerance is not None and not (math.isfinite(draft.tolerance) and draft.tolerance >= 0):
        raise Refused("a tolerance is a number, zero or more")
    if form != "open" or quantity(key) is None:
        return None
    return base.tolerance if draft.tolerance is None else draft.tolerance


def _redrafted(base: Question, draft: Draft) -> Question:
    """`base` with the draft's changes, and still with its own id and origin."""
    form = draft.format or base.format
    kept = base.options if form == "choice" else ()
    options = kept if draft.options is None else tuple(checked_text(o, "an option") for o in draft.options)
    key = _key(
        form, checked_text(base.answer if draft.answer is None else draft.answer, "the answer"), options
    )
    return replace(
        base,
        format=form,
        question=checked_text(base.question if draft.question is None else draft.question, "the question"),
        options=options,
        answer=key,
        answerable=key != UNDETERMINED,
        tolerance=_tolerance(draft, base, form, key),
        needs=draft.needs or base.needs,
        skill=draft.skill or base.skill,
        category=draft.category or base.category,
    )


def _as_reviewers(new: Question, base: Question) -> Question:
    # An id hashes only wording, options and key. A child that keeps all three must still differ from its parent.
    alike = (new.question, new.options, new.answer) == (base.question, base.options, base.answer)
    rest = (new.format, new.tolerance, new.needs, new.skill, new.category)
    edit = (new.variant_id, rest) if alike else new.variant_id
    made = question_id_of(new.figure_id, new.question, new.options, new.answer, edit=edit)
    return replace(
        new,
        question_id=made,
        family_id=made,
        origin=REVIEWER,
        template=None,
        checks=(),
        evidence=base.evidence if new.answer == base.answer else None,
    )


def _edited(parent: Question, draft: Draft) -> Question:
    new = _redrafted(parent, draft)
    if new == parent:
        raise Refused("the edit changes nothing: accept the question instead")
    return replace(_as_reviewers(new, parent), family_id=parent.family_id)


def _written(task: Task, draft: Draft) -> Question:
    figure, beside = task.figure, task.question
    if figure.kind not in (*ASKED_KINDS, None):
        raise Refused("only data charts and flowcharts get questions: correct the figure's kind first")
    truth = (draft.answer or "").strip().capitalize() in ("True", "False")
    blank = Question(
        question_id="",
        figure_id=figure.figure_id,
        paper_id=figure.paper_id,
        variant_id=beside.variant_id if beside else None,
        image_path=beside.image_path if beside else figure.image_path,
        format="choice" if draft.options else "true_false" if truth else "open",
        skill="perception",
        category="structure" if figure.kind == "flowchart" else "information_extraction",
        template=None,
        question="",
        answer="",
        family_id="",
    )
    return _as_reviewers(_redrafted(blank, draft), blank)


def _correction(figure: Card, decision: Decision) -> Edit:
    kind = decision.kind or figure.kind
    if kind is None:
        raise Refused("the figure has no kind yet: choose one")
    if decision.chart_types and kind != "data_chart":
        raise Refused("only a data chart has chart types")
    given = figure.chart_types if decision.chart_types is None else decision.chart_types
    types = tuple(name for name in sorted(get_args(ChartType)) if name in given)
    return Edit(kind=kind, chart_types=types if kind == "data_chart" else ())


def _reason(decision: Decision) -> str | None:
    allowed = REASONS.get(decision.verdict)
    if allowed is None or (decision.reason is None and decision.verdict != "reject"):
        return None
    if decision.reason not in allowed:
        raise Refused(f"{decision.verdict} needs one of these reasons: {', '.join(allowed)}")
    return decision.reason


def _edit(task: Task, decision: Decision) -> Edit | None:
    if decision.verdict == "correct":
        return _correction(task.figure, decision)
    if decision.verdict == "write":
        return Edit(question=_written(task, decision.draft or Draft()))
    if decision.verdict == "edit" and task.question:
        return Edit(question=_edited(task.question, decision.draft or Draft()))
    return None


def review_of(
    task: Task,
    decision: Decision,
    reviewer: str,
    *,
    review_id: str,
    batch_id: str | None = None,
    supersedes: str | None = None,
    response: str | None = None,
) -> Review:
    """Raises `Refused` for a decision that cannot be taken as it is."""
    try:
        # A record that was built in Python is unchecked, and a word that cannot be read back would block the flush.
        msgspec.convert(msgspec.to_builtins(decision), Decision)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise Refused(f"not a decision: {error}") from error
    if task.question is None and decision.verdict in ("reject", "edit"):
        raise Refused(f"there is no question here to {decision.verdict}")
    if task.question is None and decision.verdict == "accept":
        decision = replace(decision, verdict="correct")
    if decision.seconds is not None and not decision.seconds >= 0:
        raise Refused("the seconds that a decision took are zero or more")
    edit = _edit(task, decision)
    on_question = decision.verdict in ON_QUESTION
    written = edit.question.question_id if edit and edit.question else None
    return Review(
        review_id=review_id,
        question_id=task.subject if on_question else written,
        figure_id=task.figure.figure_id,
        reviewer=reviewer_name(reviewer),
        verdict=decision.verdict,
        reason=_reason(decision),
        note=checked_text(decision.note, "the note") if decision.note and decision.note.strip() else None,
        edit=edit,
        supersedes=supersedes,
        # What is said of the figure, or newly written, is meant in earnest also beside a check.
        purpose=task.purpose if on_question else "review",
        response=response if on_question else None,
        batch_id=batch_id,
        seconds=None if decision.seconds is None else min(decision.seconds, _LONGEST_SECONDS),
        decided_at=datetime.now(UTC),
    )
