"""Whether a worded answer is the key's own words. Whether other words mean the same is for a judge."""

import re

from msgspec import structs

from qa_generation.answers import passages
from qa_generation.answers.forms import Key
from qa_generation.answers.truths import truth_of
from qa_generation.answers.words import opposed, places, plain, restates

_KIND = (
    r"(?:curve|line|series|bar|box|node|block|model|method|plot|panel|category|group|slice|module|one"
    r"|optimi[sz]er|data ?set|algorithm|approach|benchmark|task|step|stage|component)"
)
_LEAD = re.compile(
    rf"""(?:(?P<subject>.*)(?: (?:is|are|was)|'s):? )?"""
    r"(?:(?:most likely|likely|probably|clearly) )?"
    rf"""(?:the )?(?:{_KIND} (?:labell?ed |for )?)?["']?""",
    re.I,
)
_TRAIL = re.compile(
    rf"""[.,]?["')\]%]*+(?: {_KIND})?(?:(?:, I (?:think|believe))?[.!]?"""
    r"|(?P<aside>,? because .*|, (?:with|at|which|not|as|since) .*| \([^()]*+\)\.?)"
    r"|(?P<predicate> (?:has|is|shows|reaches|achieves|comes|feeds|receives|moves|performs|scores) .*))",
    re.IGNORECASE,
)
_HEDGES = frozenset(("not", "or", "and", "neither", "nor", "either", "than", "isn't", "but", "also", "maybe"))
_QUOTED = re.compile(r"“([^“”]++)”")
_SINGLES_OUT = re.compile(r" \w++ (?:the )?(?:\w+est|most|least|worst)\b[\w ]*+[.!]?")
_TRENDS = [
    re.compile(rf"(?:it (?:is )?)?(?:{words})(?: trend)?")
    for words in (
        "increas(?:e|es|ed|ing)|ris(?:e|es|ing)|grow(?:s|ing)|rose|up(?:wards?)?|go(?:es|ing) up",
        "(?:decreas|declin)(?:e|es|ed|ing)|fall(?:s|ing)|drop(?:s|ping)|fell|down(?:wards?)?|go(?:es|ing) down",
        "(?:(?:stays|remains) )?(?:constant|flat|stable|steady|level|unchanged|the same)",
    )
]
_CODED = re.compile(r"(.+) \(([A-Z]{2})\)")
_JOINT = re.compile(r"(?<=[^\W\d]) (?=[^\W\d])")
# Characters beyond which a sentence is no frame around a name.
_LONGEST_FRAME = 600


def _squeezed(text: str) -> str:
    return _JOINT.sub("", plain(text).removeprefix("the "))


def _states(sentence: str, key: Key) -> bool:
    if _squeezed(sentence) == _squeezed(key.answer):
        return True
    if len(sentence) > _LONGEST_FRAME:
        return False
    names = [
        key.answer.removeprefix("The ").removeprefix("the "),
        *key.rivals,
        *_QUOTED.findall(key.question),
    ]
    return any(
        _frames(sentence[:start], sentence[end:], key)
        for index, start, end in places(sentence, names)
        if not index
    )


def _frames(before: str, after: str, key: Key) -> bool:
    """Whether the words around the key put it forward as the answer."""
    lead, trail = _LEAD.fullmatch(before), _TRAIL.fullmatch(after)
    if not lead or not trail:
        return False
    subject, predicate = lead["subject"] or "", (trail["predicate"] or "").partition(" than ")[0]
    aside = trail["aside"] or ""
    if aside.startswith(" (") and not (key.computed and _HEDGES.isdisjoint(plain(aside).split())):
        return False
    if subject and restates(subject, key.question) and not predicate:
        return True
    if opposed(subject + predicate, key.question) or not _HEDGES.isdisjoint(
        plain(subject + predicate).split()
    ):
        return False
    # What is said of the key, as in `Adam is unstable`, may be no answer to the question.
    # With no question to hold it against, it must at least single the key out.
    answers = bool(key.question or _SINGLES_OUT.fullmatch(predicate))
    return not predicate or (key.computed and not subject and answers)


def trend(text: str) -> int | None:
    """Which of up, down and flat a text says, if it says nothing else."""
    words = plain(text) if len(text) <= _LONGEST_FRAME else ""
    return next((index for index, spellings in enumerate(_TRENDS) if spellings.fullmatch(words)), None)


def _short_forms(key: Key) -> list[Key]:
    """`Ohio (OH)` is also `Ohio` and `OH`, if every rival is written so and none shares that part."""
    coded = {rival: found for rival in key.rivals if (found := _CODED.fullmatch(rival))}
    if key.answer not in coded or len(coded) < len(key.rivals):
        return []
    parts = ({rival: found[part] for rival, found in coded.items()} for part in (1, 2))
    return [
        structs.replace(key, answer=short[key.answer], rivals=tuple(short.values()))
        for short in parts
        if len(set(short.values())) == len(short)
    ]


def same_words(text: str, key: Key) -> bool:
    if any(same_words(text, short) for short in _short_forms(key)):
        return True
    if _squeezed(text) == _squeezed(key.answer):
        return True
    if trend(key.answer) is not None and trend(text) == trend(key.answer):
        return True
    first = passages.first_sentence(text)
    if plain(key.answer) in ("yes", "no", "true", "false"):
        return truth_of(passages.first_clause(text)) == truth_of(key.answer)
    if passages.correction(text) is not None:
        text = passages.correction(text) or ""
        return _states(passages.last_sentence(text), key)
    if (concluded := passages.conclusion(passages.last_sentence(text))) and _states(concluded, key):
        return True
    # A name on each of several lines is a list.
    second = passages.first_sentence(text[len(first) :].strip())
    return _states(first, key) and not (second and len(second.split()) <= len(key.answer.split()) + 1)
