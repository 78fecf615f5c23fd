"""From a free response to the one answer that it gives."""

import re

from qa_generation.answers import passages
from qa_generation.answers.choices import bare_choice, choices_in
from qa_generation.answers.excerpts import excerpt
from qa_generation.answers.forms import Choice, Key, Mentions, Parsed, Text, Undetermined
from qa_generation.answers.markup import spoken, tidy
from qa_generation.answers.numbers import quantities, quantity, result
from qa_generation.answers.truths import bare_truth, truths_in
from qa_generation.answers.units import in_stated_unit
from qa_generation.answers.words import opposed, plain, restates

_COPULA = re.compile(r"(?: (?:is|are|was|(?:should|must|would) be)|'s|(?<=\bI) meant?)(?: at| actually)?:? ")
_ANSWERING = re.compile(r"(?:I|it|that|this|the (?:correct |final )?(?:value|result|number|total))", re.I)
_LIKELY = re.compile(
    r"(?:most likely|likely|probably|clearly|definitely|therefore|then|thus),? ", re.IGNORECASE
)
_ALTERNATIVE = re.compile(r"(?:or|and|maybe|possibly|perhaps) ", re.IGNORECASE)
_CLOSING_BOLD = re.compile(r"(?<!\bor )(?<!\band )(?<!\bnot )(?<!\bthan )\*\*([^*\n]++)\*\*\.?\Z")


def parse(response: str, key: Key) -> Parsed | None:
    """None unless the response gives exactly one answer. The key tells which form to look for, never which value."""
    whole = spoken(response)
    said = excerpt(whole)
    text = passages.own_turn(tidy(said))
    if key.format == "open" and quantity(key.answer) is None:
        return _text(text)
    found = _corrected(text, key) or _marked(text, key) or _unmarked(text, key, whole=said == whole)
    if len(found) > 1 and said.count("**") == 2 and not passages.marked(text):
        bold = _CLOSING_BOLD.search(said)
        found = (
            bold and said[: bold.start()].endswith(("about ", "is ")) and _bare(tidy(bold[1]), key)
        ) or found
    return in_stated_unit(found.pop(), text, key) if len(found) == 1 else None


def _text(text: str) -> Parsed | None:
    marked = passages.marked(text)
    answer = next((one.text for one in marked if one.firm), marked[0].text if marked else text)
    last = passages.last_sentence(answer)
    if passages.says_undetermined(passages.first_sentence(answer)) or passages.only_undetermined(last):
        return Undetermined()
    if passages.says_undetermined(passages.conclusion(last) or ""):
        return Undetermined()
    return None if plain(answer) in ("", "answer") or passages.only_unsure(answer) else Text(answer)


def _corrected(text: str, key: Key) -> Mentions:
    """A change of mind counts if it states another answer, and not if it only mentions one."""
    rest = passages.correction(text)
    if not rest:
        return set()
    last = passages.last_sentence(rest)
    return _marked(rest, key) or _bare(last, key) or _framed(last, key)


def _marked(text: str, key: Key) -> Mentions:
    for marked in passages.marked(text):
        final = marked.text[likely.end() :] if (likely := _LIKELY.match(marked.text)) else marked.text
        found = _listed(final, key) or _bare(final.partition("\n")[0], key) or _opening(final, key)
        found = found or _concluded(passages.first_sentence(final), key)
        found = found or _mentioned(passages.first_sentence(final), key)
        if found:
            return found
        if marked.firm:
            # What came before the label is reasoning, and not the answer.
            return _unmarked(final, key) or {None}
    return set()


def _listed(text: str, key: Key) -> Mentions:
    """Answers on the first two lines, as when a model copies out the options."""
    lines = text.split("\n", 2)[:2]
    first, second = _bare(lines[0], key), _bare(lines[-1], key)
    return first | second if first and second and first != second else set()


def _opening(text: str, key: Key) -> Mentions:
    """An answer that comes first, with its reasons after it."""
    sentence, clause = passages.first_sentence(text), passages.first_clause(text)
    if whole := _bare(sentence, key):
        return whole
    found, rest = _bare(clause, key), sentence[len(clause) :].lstrip(",;:-( ")
    # `A, B` and `5, or maybe 6` are lists.
    if found and (_ALTERNATIVE.match(rest) or _bare(passages.first_clause(rest), key)):
        return found | _mentioned(rest, key) | _bare(rest, key)
    return found


def _framed(sentence: str, key: Key) -> Mentions:
    """The answer of `It is B`, or of a sentence that repeats the question and ends in one."""
    verb = _COPULA.search(sentence)
    if not verb:
        return set()
    subject = sentence[: verb.start()]
    if _ANSWERING.fullmatch(subject) or restates(subject, key.question):
        return _bare(sentence[verb.end() :], key)
    return set()


def _concluded(sentence: str, key: Key) -> Mentions:
    tail = passages.conclusion(sentence)
    if tail is None:
        return set()
    return _bare(tail, key) or _framed(tail, key) or _mentioned(tail, key)


def _unmarked(text: str, key: Key, *, whole: bool = True) -> Mentions:
    """A passing mention is the answer only if it is the only one, which an excerpt cannot show."""
    last, lines = passages.last_sentence(text), text.rsplit("\n", 2)
    if "\n" in text and (closing := _bare(lines[-1], key)):
        # A response that goes through the options one by one has not chosen the last.
        listed = _bare(lines[-2], key) if len(plain(last)) > 1 else set()
        opening = set() if _listed(text, key) and len(lines) > 2 and not listed else _opening(text, key)
        return closing | listed | opening
    closing = _bare(last, key) or _concluded(last, key) or _framed(last, key)
    if listed := _listed(text, key):
        return closing or listed
    return (_opening(text, key) | closing) or (_mentioned(text, key) if whole else set())


def _undetermined(key: Key) -> Parsed:
    offered = (Choice(i) for i, option in enumerate(key.options) if passages.only_undetermined(option))
    return next(offered, Undetermined()) if key.format == "choice" else Undetermined()


def _bare(passage: str, key: Key) -> Mentions:
    """The answer of a passage that holds nothing else."""
    if passages.only_undetermined(passage):
        return {_undetermined(key)}
    if key.format == "choice":
        return bare_choice(passage, key)
    if key.format == "true_false":
        return bare_truth(passage, key)
    amount = quantity(passage) or result(passage)
    return {amount} if amount else set()


def _mentioned(passage: str, key: Key) -> Mentions:
    if key.format == "choice":
        found = choices_in(passage, key)
    elif key.format == "true_false":
        found = truths_in(passage)
    else:
        found = quantities(passage, key)
    # `SGD is the lowest` names an option, and does not say which is the highest.
    if found and key.format != "true_false" and opposed(passage, key.question):
        found.add(None)
    return found | {_undetermined(key)} if passages.says_undetermined(passage) else found
