"""Where in a response its answer stands. No pattern here or beside it backtracks over more than a few words."""

import re
from collections import deque
from typing import Literal

from msgspec import Struct

_MARKER = re.compile(
    r"(?:\b(?P<final>final )?(?:answer|ans\b|(?:correct|right|best|my|selected) (?:option|choice)"
    r"|réponse|respuesta|antwort)|答案)(?: \([\w /]{1,20}\)(?=:))?"
    r"""(?:["']? ?[:=]|是|为| ?\n|(?<=ans)\.| -(?= )"""
    r"|(?P<prose>(?: to (?:the|this|your) question| here)?"
    r" (?:is|(?:would|should|must|appears to|seems to) be)\b(?! not\b| n't)(?: ?:)?))"
    r"|\bI(?:'d|'ll| would| will)? (?P<choosing>choose|pick|select|go with)\b",
    re.IGNORECASE,
)
# How many of a response's last markers are tried, and how many characters after each.
_MOST_MARKERS, _MARKED_REACH = 8, 20_000
_CORRECTION = re.compile(
    r"(?:^|(?<=[.!?,] ))(?:(?:but|no|oh|hmm),? )?"
    r"(?:wait|actually|correction|sorry|oops|on second thoughts?|on closer (?:look|inspection)|scratch that)\b"
    r"[,.:!]?(?: no[,.:])?",
    re.IGNORECASE | re.MULTILINE,
)
_NEXT_QUESTION = re.compile(r"\n(?:Question|Q|User|Human)(?: \d++)?:")
# The stop after a lone letter, as in `B. Adam`, ends no sentence. Nor does that of a numbered step.
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!^[A-Za-z]\.)(?<!\bvs\.)(?<!pprox\.)(?<!\bal\.)(?<!\bFig\.)(?<!\bNo\.(?= [a-z]))(?<!\be\.g\.) |\n"
)
_STEP = re.compile(r"^(?:Step )?(\d{1,2})[.):] (?=\D)", re.MULTILINE)
_REASON = re.compile(r"[,;:] | - (?![-\d])| \(| (?:because|since|as)\b", re.IGNORECASE)
_CONCLUSION = re.compile(
    r"(?:^|[,;] (?:and )?)(?:so|therefore|thus|hence|in conclusion|in summary|overall)\b[,:]? ?",
    re.IGNORECASE,
)
_UNDETERMINED = re.compile(
    r"\b(?:(?:can ?not|can't|could not|couldn't|unable to|not possible to|impossible to|no way to)"
    r"(?: be)?(?: \w++ly)? (?:determined?|answer(?:ed)?|tell|say|known?|inferr?(?:ed)?)(?! exactly| precisely)"
    r"(?! the (?:exact|precise))"
    r"|(?:not enough|insufficient|not sufficient) (?:information|data|context)"
    r"|(?:not|n't) (?:provide|contain|give|have) (?:enough|sufficient) (?:information|data|context)"
    r"|(?:the|this) (?:figure|chart|image|plot|graph) (?:does not|doesn't) (?:show|provide|give|contain|say)"
    r" (?:this|that|it)(?: information| value)?(?=[.!,]|$)"
    r"|unanswerable|not answerable|undetermined|undeterminable|not determinable|indetermina(?:te|ble))\b",
    re.IGNORECASE,
)
_UNSURE = re.compile(
    r"(?:sorry,? )?(?:i(?:'m| am)? )?(?:(?:do not|don't) know|unsure|not (?:sure|certain)|(?:have )?no idea|idk)[.!]*+",
    re.IGNORECASE,
)
_FROM_THE_FIGURE = re.compile(
    r" (?:from|with|based on|given) (?:the|this) (?:given |provided )?(?:figure|chart|image|plot|information)"
    r"(?: given| provided| alone)?$",
    re.IGNORECASE,
)
_FILLER = r"(?: be| the| an?| option| choice)? [(\"]?$"
_CONTRAST = re.compile(rf"(?:(?:,| and| but|\() ?not|\brather than|\binstead of){_FILLER}", re.IGNORECASE)
_DENIAL = re.compile(
    rf"(?:\bnot|n't|\bnever|\bneither|\bnor|\bexcept|\bthan|\bunlike){_FILLER}|\bnon[ -]$", re.IGNORECASE
)
_RULED_OUT = re.compile(r"""[)"]? (?:is|are) (?:incorrect|wrong|not (?:correct|right|the answer))\b""")
_NEGATED = re.compile(r"""[)"]? (?:(?:is|are|was|does|do|has|did)(?: not|n't)|cannot|can't|never)\b""")
# Characters before a mention in which a denial of it is looked for.
_DENIAL_REACH = 24

Stance = Literal["affirmed", "ruled_out", "denied"]
"""One that is ruled out, as in `B, not A`, leaves the other mention standing. Any other denial leaves doubt."""


class Marked(Struct, frozen=True):
    text: str
    firm: bool
    """It follows a label such as `Answer:`, and not words that may only be prose."""


def own_turn(text: str) -> str:
    """Without the numbers of its steps, or the further questions that a model goes on to ask itself."""
    if [step[1] for step in _STEP.finditer(text)][:2] == ["1", "2"]:
        text = _STEP.sub("", text)
    marker = _MARKER.search(text)
    further = _NEXT_QUESTION.search(text, marker.end() if marker else 0)
    answered = marker and not marker["prose"] and not marker["choosing"]
    return text[: further.start()] if further and (answered or "?" not in text[: further.start()]) else text


def marked(text: str) -> list[Marked]:
    """What follows each `Answer:` or its like: a final answer first, then from the last to the first."""
    markers = deque(_MARKER.finditer(text), _MOST_MARKERS)
    found = [
        Marked(rest, bool(marker["final"]) or not (marker["prose"] or marker["choosing"]))
        for marker in sorted(markers, key=lambda one: (bool(one["final"]), one.start()), reverse=True)
        if (rest := text[marker.end() : marker.end() + _MARKED_REACH].strip())
    ]
    return [one for one in found if not _MARKER.fullmatch(one.text)]


def correction(text: str) -> str | None:
    """What follows the last `Wait` or its like."""
    last = deque(_CORRECTION.finditer(text), 1)
    return text[last[0].end() :].strip() if last else None


def first_sentence(text: str) -> str:
    return _SENTENCE_END.split(text, maxsplit=1)[0]


def last_sentence(text: str) -> str:
    return _SENTENCE_END.split(text.rpartition("\n")[2])[-1]


def first_clause(text: str) -> str:
    return _REASON.split(first_sentence(text), maxsplit=1)[0]


def conclusion(sentence: str) -> str | None:
    """What follows its last `so` or `therefore`."""
    parts = _CONCLUSION.split(sentence)
    return parts[-1] if len(parts) > 1 else None


def says_undetermined(passage: str) -> bool:
    return bool(_UNDETERMINED.search(passage))


def only_undetermined(passage: str) -> bool:
    return bool(_UNDETERMINED.fullmatch(_FROM_THE_FIGURE.sub("", passage.strip(" .!\"'()"))))


def only_unsure(passage: str) -> bool:
    """`I don't know` is about the model. It does not say that the question has no answer."""
    return bool(_UNSURE.fullmatch(passage))


def denied(passage: str, start: int) -> bool:
    """Whether what begins at `start` follows a word such as `not`."""
    return bool(_DENIAL.search(passage, max(start - _DENIAL_REACH, 0), start))


def stance(passage: str, start: int, end: int) -> Stance:
    if _CONTRAST.search(passage, max(start - _DENIAL_REACH, 0), start) or _RULED_OUT.match(passage, end):
        return "ruled_out"
    return "denied" if denied(passage, start) or _NEGATED.match(passage, end) else "affirmed"
