"""Whole numbers in words."""

import re

_SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_VALUES = {word: value for value, word in enumerate(_SMALL)} | {
    word: 20 + 10 * i for i, word in enumerate(_TENS)
}
_DIGIT = "|".join(_SMALL[1:10])
_TO_99 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{_DIGIT}))?|{'|'.join(_SMALL)})\b"
_NUMERAL = re.compile(rf"(?<![\w-]){_TO_99}(?: hundred\b(?: (?:and )?{_TO_99})?)?(?!-)", re.I | re.A)
# `one` is mostly a pronoun, so it counts only after these words, or at the start.
_COUNTING = re.compile(r"(?:^|\b(?:only|just|exactly|is|has|between|from|about) )$", re.IGNORECASE)
_PRONOUN = re.compile(r" (?:of|can|could|might|would|that|which|with)\b")
_COUNTING_REACH = 10


def _digits(match: re.Match[str]) -> str:
    text, start = match.string, match.start()
    if match[0].lower() == "one" and (
        not _COUNTING.search(text, max(start - _COUNTING_REACH, 0), start)
        or _PRONOUN.match(text, match.end())
    ):
        return match[0]
    total = 0
    for word in re.split("[ -]", match[0].lower()):
        total = total * 100 if word == "hundred" else total + _VALUES.get(word, 0)
    return str(total)


def in_digits(text: str) -> str:
    """A text that has digits is left alone: its words, as in `the two curves`, are not its answer."""
    return text if re.search(r"\d", text) else _NUMERAL.sub(_digits, text)
