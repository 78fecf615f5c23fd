"""The classes of unexpected responses in Hong et al. (2025)."""

import re
import zlib
from typing import Literal

from qa_generation.answers import Key, Parsed, Text, Undetermined, plain
from qa_generation.answers.excerpts import excerpt
from qa_generation.answers.markup import spoken, tidy
from qa_generation.answers.words import restates

ErrorClass = Literal["random", "vague", "unknown", "prompt"]

_PICTURE = r"(?:image|chart|figure|picture|plot|graph|visuali[sz]ation)s?"
# The prompt is at fault: the model refuses it, asks for more, or repeats its instructions.
_ABOUT_THE_PROMPT = re.compile(
    r"\b(?:please|(?:can|could) you(?: please)?) (?:provide|upload|share|attach|clarify|specify|rephrase)\b"
    rf"|\b(?:can ?not|can't|unable to|do not|don't) (?:see|view|access|open|process) (?:\w++ )?{_PICTURE}\b"
    rf"|\bno {_PICTURE} (?:is |was |has been )?(?:provided|attached|given)\b"
    r"|\bas an? (?:ai|(?:large )?language model)\b|\bi (?:can ?not|can't|won't|will not) (?:help|assist|comply)\b"
    r"|\bquestion is (?:unclear|ambiguous|incomplete|invalid)\b|\b(?:not|n't) understand (?:the|your) question\b"
    r"|\bend your reply with\b|\bchoose one option\b|\ba number, a name, or a few sentences\b",
    re.IGNORECASE,
)
_UNSURE = re.compile(
    r"\b(?:(?:do not|don't) know|unsure|uncertain|unknown|unclear|not (?:sure|certain|clear)|no idea|idk|n/a"
    r"|not (?:specified|shown|given|provided|mentioned|stated|available)|hard to (?:tell|say)"
    r"|no (?:data|information))\b",
    re.IGNORECASE,
)
# Runs of keys along a keyboard, of consonants, or of one letter.
_NO_WORD = re.compile(r"asdf|sdfg|qwer|zxcv|hjkl|[bcdfghjklmnpqrstvwxz]{7}|([a-z])\1{3}|\ufffd")
# Prose shrinks to about half when compressed. A model that is caught in a loop gives less than this share.
_LOOP_SHARE, _SHORTEST_LOOP = 0.15, 120


def _nonsense(text: str) -> bool:
    data = text.encode(errors="replace")
    if len(data) >= _SHORTEST_LOOP and len(zlib.compress(data)) < _LOOP_SHARE * len(data):
        return True
    pieces = text.split()
    odd = sum(bool(_NO_WORD.search(piece)) for piece in pieces)
    return not any(map(str.isalnum, text)) or 2 * odd > len(pieces)


def error_class(response: str, parsed: Parsed | None, key: Key) -> ErrorClass | None:
    """Of a wrong response. None if it is an answer of the kind asked for, and merely wrong."""
    if not (parsed is None or isinstance(parsed, Text | Undetermined)):
        return None
    said = excerpt(spoken(response))
    text = tidy(said)
    if _ABOUT_THE_PROMPT.search(text):
        return "prompt"
    if isinstance(parsed, Undetermined) or not said.strip() or plain(text) == "answer":
        return "unknown"
    if _nonsense(text):
        return "random"
    answer = parsed.text if isinstance(parsed, Text) else text
    # A question that offers names is answered in its own words.
    echo = restates(answer, key.question) and (
        plain(answer) == plain(key.question) or " or " not in key.question
    )
    if echo or _UNSURE.search(answer):
        return "unknown"
    return "vague" if parsed is None or " or " in answer else None
