"""The parts of a very long response that are read, so that none takes long."""

import re
from collections import deque

_LONGEST_WHOLE = 12_000  # characters
# Characters kept at each end, and on each side of the last word that may announce an answer.
_KEPT = 2_000
_ANNOUNCING = re.compile("[Aa]nswer|ANSWER|boxed")


def excerpt(text: str) -> str:
    if len(text) <= _LONGEST_WHOLE:
        return text
    last = [word.start() for word in deque(_ANNOUNCING.finditer(text), 1)]
    parts, reached = [], 0
    for at in (0, *last, len(text)):
        start = max(at - _KEPT, reached)
        parts += [" … " if start > reached else "", text[start : at + _KEPT]]
        reached = at + _KEPT
    return "".join(parts)
