"""True and false as models write them."""

import re

from qa_generation.answers.choices import bare_choice
from qa_generation.answers.forms import Choice, Key, Mentions, Truth
from qa_generation.answers.passages import denied
from qa_generation.answers.words import plain

_WORDS = {
    **dict.fromkeys(("true", "yes", "correct", "right", "accurate", "holds", "supported"), True),
    **dict.fromkeys(("false", "no", "incorrect", "wrong", "inaccurate", "untrue", "unsupported"), False),
}
_SHORT = {"t": True, "y": True, "1": True, "f": False, "n": False, "0": False}
_ANY = "|".join(_WORDS)
_BARE = re.compile(
    rf"(?:(?:that|this|it) (?:is|s) )?(?P<not>not )?(?P<word>{_ANY})"
    r"|(?P<reply>yes|no) (?:it|they|there|that) (?:is|are|does|do|has|was|did)(?: not|n't)?"
)
_IN_PROSE = re.compile(
    r"\btrue (?:or )?false\b|\b(?:whether|if) (?:\w++ ){1,3}(?:true|false|correct|holds)\b(?: or (?:false|not))?"
    r"|\b(?P<partly>(?:partly|partially|half|sometimes|(?:may|might|could) be) (?:true|false))\b"
    r"|\b(?P<word>true|false)\b(?! (?:positive|negative|value|label|alarm|class|distribution|discovery)s?\b)"
    r"|\b(?:statement|claim|assertion) (?:is |isn't |does |doesn't )?(?:not )?(?:indeed |therefore )?"
    r"(?P<verdict>correct|incorrect|right|wrong|accurate|inaccurate|untrue|holds?|(?:un)?supported)\b"
)


def truth_of(text: str) -> bool | None:
    """What a text says if it is only a word such as `True`, `no` or `T`."""
    words = plain(text)
    if found := _BARE.fullmatch(words):
        return _WORDS[found["word"] or found["reply"]] != bool(found["not"])
    return _SHORT.get(words)


def bare_truth(passage: str, key: Key) -> Mentions:
    value = truth_of(passage)
    if value is not None:
        return {Truth(value)}
    # Other harnesses offer the two as lettered options.
    chosen = bare_choice(passage, key) if key.options else set()
    values = {truth_of(key.options[one.index]) if isinstance(one, Choice) else None for one in chosen}
    return {None if value is None else Truth(value) for value in values}


def truths_in(passage: str) -> Mentions:
    words = plain(passage)
    found: Mentions = set()
    for match in _IN_PROSE.finditer(words):
        if match["partly"]:
            found.add(None)
        elif match.lastgroup:
            value = _WORDS.get(match[match.lastgroup], True)
            found.add(Truth(value != denied(words, match.start(match.lastgroup))))
    return found
