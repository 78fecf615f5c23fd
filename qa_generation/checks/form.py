"""Whether a draft is a question at all, and one that does not give its key away."""

import re
from collections.abc import Iterator

from qa_generation.answers import Number, named, plain, quantity
from qa_generation.answers.passages import says_undetermined
from qa_generation.written import Candidate, Draft
from qa_generation.written.drafts import BLANK, CATEGORIES
from storage.records.questions import Check

# The most characters in a question or an open answer, and in an option.
_LONGEST_TEXT = 700
_LONGEST_OPTION = 250
_FEWEST_WORDS = 4
_OPTIONS = {"choice": range(3, 7), "true_false": range(2, 7), "open": range(1)}
# A tolerance above this share of the key would accept almost anything.
_WIDEST_TOLERANCE = 0.5
# A key this many times as long as every other option, and this many characters longer, stands out.
_STANDS_OUT = (2, 25)
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f]|</?(?:caption|context|reading)>")
_BACKSTAGE = re.compile(
    r"\b(?:(?:according to|in|from) the reading\b(?! \w)|json\b|part \d+ of the reading)", re.I
)
_OF_THE_TEXT = re.compile(r"\b(?:the|its) (?:figure's )?caption\b(?! \w*(?:er|or)\b)|\bthe paper\b", re.I)
_BY_POSITION = re.compile(r"\b(?:of the above|of these|options? [A-F]\b|both [A-F] and [A-F]\b)", re.I)
_LABELLED = re.compile(r"\(?[A-F][.):] \S")


def _text_faults(draft: Draft) -> Iterator[str]:
    if max(len(draft.question), len(draft.answer)) > _LONGEST_TEXT:
        yield f"the question or its answer has over {_LONGEST_TEXT} characters"
    if len(draft.question.split()) < _FEWEST_WORDS or not plain(draft.answer):
        yield "the question or its answer is next to empty"
    if any(_NOT_TEXT.search(text) for text in (draft.question, draft.answer, *draft.options)):
        yield "it holds a control character or a tag of the prompt"
    if _BACKSTAGE.search(draft.question):
        yield "it speaks of the reading, which a candidate does not see"
    if says_undetermined(draft.answer):
        yield "its answer says that there is none"


def _option_faults(draft: Draft) -> Iterator[str]:
    options = draft.options
    if len(options) not in _OPTIONS[draft.format]:
        yield f"{len(options)} options do not suit the format {draft.format}"
    if not options:
        return
    if draft.answer not in options:
        yield "the answer is not among the options"
    if any(len(option) > _LONGEST_OPTION or not plain(option) for option in options):
        yield f"an option is empty or has over {_LONGEST_OPTION} characters"
    if len({quantity(option) or plain(option) for option in options}) < len(options):
        yield "two options are the same"
    if any(map(_BY_POSITION.search, options)) or all(map(_LABELLED.match, options)):
        yield "the options depend on their order"
    longest = max(len(option) for option in options if option != draft.answer)
    if len(draft.answer) > max(longest * _STANDS_OUT[0], longest + _STANDS_OUT[1]):
        yield "the answer is far longer than every other option"
    if draft.format == "choice" and named(draft.question, options) == {options.index(draft.answer)}:
        yield "the question names its answer and no other option"


def _faults(candidate: Candidate) -> Iterator[str]:
    """Only the first is used, so each rule may take those before it as met."""
    draft, brief, tolerance = candidate.draft, candidate.brief, candidate.question.tolerance
    yield from _text_faults(draft)
    if draft.format == "true_false" and len(BLANK.findall(draft.question)) != (0 if brief.plain else 1):
        yield "the statement has a blank" if brief.plain else "the statement does not have exactly one blank"
    if draft.options or not (brief.plain and draft.format == "true_false"):
        yield from _option_faults(draft)
    if draft.category not in CATEGORIES[brief.subject.kind]:
        yield f"{draft.category} is no category for a {brief.subject.kind}"
    if brief.needs == "image" and _OF_THE_TEXT.search(draft.question):
        yield "it speaks of text that a candidate does not see"
    key = quantity(draft.answer)
    size = abs(key.value) if isinstance(key, Number) else 0
    if tolerance is not None and (tolerance < 0 or (size and tolerance > _WIDEST_TOLERANCE * size)):
        yield f"a tolerance of {tolerance:g} does not suit the answer"


def well_formed(candidate: Candidate) -> Candidate:
    fault = next(_faults(candidate), None)
    return candidate.checked(Check("well_formed", fault is None, fault), "malformed")
