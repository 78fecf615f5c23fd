"""Where in a response its answer stands. No pattern here or beside it backtracks over more than a few words."""

import re
import unicodedata

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "‑": "-", "—": " - ", "’": "'", "“": '"', "”": '"', "`": "", "$": ""}
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(?:text|textbf|mathrm|mathbf) ?\{([^{}]*+)\}", r"\1"),
        (r"\^\{([^{}]*+)\}", r"^\1"),
        (r"\{,\}", ","),
        (r"\\boxed ?\{([^{}]*+)\}|<answer>([^<]*+)</answer>", r"\nFinal answer: \1\2\n"),
        (r"\\times|\\cdot|(?<=\d) ?\* ?(?=10\^)", "×"),
        (r"\\pm", "±"),
        (r"\\approx", "≈"),
        (r"\\[()\[\],;!]|\\(?=%)|\*|(?<!\w)_++|(?<!_)_++(?!\w)|(?m:^#++ )", ""),
        (r"[^\S\n]++", " "),
    )
]
_MARKER = re.compile(
    r"\b(?P<final>final )?(?:answer|(?:correct|right|best) (?:option|choice))"
    r"""(?:"? ?[:=]| (?:is|would be|should be|must be)\b ?:?| ?\n)""",
    re.IGNORECASE,
)
# The stop after a lone letter, as in `B. Adam`, ends no sentence.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!^[A-Za-z]\.)(?<!\bvs\.)(?<!pprox\.)(?<!\bal\.) |\n")
_REASON = re.compile(r"[,;:] | - | \(| (?:because|since|as)\b", re.IGNORECASE)
_CONCLUSION = re.compile(r"(?:so|therefore|thus|hence|in conclusion|overall)\b", re.IGNORECASE)
_UNDETERMINED = re.compile(
    r"\b(?:(?:can ?not|can't|could not|couldn't|unable to|not possible to|impossible to|no way to)"
    r"(?: be)?(?: \w++ly)? (?:determined?|answer(?:ed)?|tell|say|known?|inferr?(?:ed)?)(?! exactly| precisely)"
    r"|(?:not enough|insufficient|not sufficient) (?:information|data|context)"
    r"|(?:not|n't) (?:provide|contain|give|have) (?:enough|sufficient) (?:information|data|context)"
    r"|unanswerable|not answerable|undetermined|undeterminable|not determinable|indeterminate"
    r"|i (?:do not|don't) know)\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"(?:\bnot|n't|\bnever|\bneither|\bnor|\bexcept|\bthan)(?: be| the| option)? \(?$", re.I)
# Characters before a mention in which a denial of it is looked for.
_DENIAL_REACH = 20


def tidy(response: str) -> str:
    """Without hidden reasoning, Markdown or TeX, and with one spelling for each sign."""
    text = response.rpartition("</think>")[2].partition("<think>")[0]
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]++", lambda run: "^" + run[0].translate(_SUPERSCRIPTS), text)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def marked(text: str) -> str | None:
    """What follows the last `Final answer:`, or else the last `Answer:` or its like."""
    markers = list(_MARKER.finditer(text))
    if not markers:
        return None
    last = max(markers, key=lambda marker: (bool(marker["final"]), marker.start()))
    return text[last.end() :].strip()


def first_sentence(text: str) -> str:
    return _SENTENCE_END.split(text, maxsplit=1)[0]


def last_sentence(text: str) -> str:
    return _SENTENCE_END.split(text.rpartition("\n")[2])[-1]


def first_clause(text: str) -> str:
    return _REASON.split(first_sentence(text), maxsplit=1)[0]


def concludes(sentence: str) -> bool:
    return bool(_CONCLUSION.match(sentence))


def says_undetermined(passage: str) -> bool:
    return bool(_UNDETERMINED.search(passage))


def only_undetermined(passage: str) -> bool:
    passage = passage.strip(" .!\"'()")
    return bool(_UNDETERMINED.fullmatch(passage))


def denied(passage: str, start: int) -> bool:
    """Whether what begins at `start` follows a word such as `not`."""
    return bool(_DENIAL.search(passage, max(start - _DENIAL_REACH, 0), start))
