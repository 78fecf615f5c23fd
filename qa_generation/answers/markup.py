"""A response without its wrappings: hidden reasoning, chat tokens, JSON, Markdown and TeX."""

import ast
import json
import re
import unicodedata

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–‑‐‒", "-"),
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys("“”„«»", '"'),
        **dict.fromkeys("`$\u200b\ufeff\ufe0f", ""),
        "—": " - ",
        "⁄": "/",
        "。": ". ",
        "\r": "\n",
    }
)
# These come before NFKC, which would make `10³` 103 and `1½` 11/2.
_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]++")
_MIXED_FRACTION = re.compile(r"(?<![\d.])(\d{1,9}) ?([½¼¾])")
_THIN_SPACE = re.compile(r"(?<=\d)[\u2009\u202f](?=\d{3}(?!\d))")
_BRACED = r"\{((?:[^{}]|\{[^{}]*+\})*+)\}"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\{,\}", ","),
        (r"\^\{([^{}]*+)\}", r"^\1"),
        (r"\\[dt]?frac\{([^{}]*+)\}\{([^{}]*+)\}", r"\1/\2"),
        (rf"\\(?:text(?:bf|it|rm|tt)?|math(?:rm|bf|it|tt)|mbox|emph) ?{_BRACED}", r" \1"),
        (r"\\(?:text(?:bf|it|rm|tt)?|math(?:rm|bf|it|tt)) ?\{([^{}]*+)\}", r" \1"),
        (
            rf"\\(?:boxed|fbox) ?{_BRACED}|<\|begin_of_box\|>([^<]*+)<\|end_of_box\|>"
            r"|(?i:<(?:final_)?answer>([^<]*+)</(?:final_)?answer>)",
            r"\nFinal answer: \1\2\3\n",
        ),
        (r"(?<=\d)\*\*(?=-?\d)", "^"),
        (r"\\times|\\cdot|(?<=\d) ?\* ?(?=\d)", "×"),
        (r"\\pm", "±"),
        (r"\\approx|\\sim\b", "≈"),
        (r"\^?\\circ", "°"),
        (r"\\ |\\q?quad|&nbsp;", " "),
        (r"(?i)<br ?/?>|</p>", "\n"),
        (r"</?(?:strong|em|code)>|<[bip]>(?=[^<]*+</)|</[bi]>|~~[^~\n]++~~", ""),
        (r"\\(?:left|right)\b|\\[()\[\],;!]|\\(?=[%_&#])|\*|(?<!\w)_++|(?<!_)_++(?!\w)|(?m:^#++ )", ""),
        (r"(?m)^(?:[•✅✔✓👉→➡]|=>|[>-](?= [^\d.]))", ""),
        (r"[^\S\n]++", " "),
    )
]
_THOUGHT = "think|thinking|thought|reasoning|analysis|scratchpad"
_THOUGHT_START = re.compile(rf"<(?:{_THOUGHT})>|\[THINK\]|◁think▷|<\|channel\|>analysis", re.IGNORECASE)
_THOUGHT_END = re.compile(
    rf"</(?:{_THOUGHT})>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>", re.IGNORECASE
)
_TURN_END = re.compile(r"<\|(?:im_end|endoftext|eot_id|end|return)\|>|</s>|<eos>|<end_of_(?:turn|utterance)>")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+[mK]")
_ROLE = re.compile(r"\A(?:assistant|model)(?::|\n)\s*+", re.IGNORECASE)
# In order of precedence.
_ANSWER_FIELDS = (
    "finalanswer",
    "answer",
    "correctanswer",
    "choice",
    "option",
    "prediction",
    "result",
    "value",
)
# Characters beyond which an object is not tried as a Python literal, whose parser needs much memory.
_LONGEST_LITERAL = 10_000


def tidy(text: str) -> str:
    """Without Markdown or TeX, and with one spelling for each sign."""
    if not text.isascii():
        text = _SUPERSCRIPT.sub(lambda run: "^" + run[0].translate(_SUPERSCRIPTS), text)
        text = _MIXED_FRACTION.sub(lambda one: str(int(one[1]) + unicodedata.numeric(one[2])), text)
        text = unicodedata.normalize("NFKC", _THIN_SPACE.sub("", text))
    text = text.translate(_SIGNS)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def _object(text: str) -> object:
    try:
        # Numbers stay as they were written.
        return json.loads(text, strict=False, parse_float=str, parse_int=str)
    except (ValueError, RecursionError):
        pass
    try:
        return ast.literal_eval(text) if len(text) <= _LONGEST_LITERAL and "\\" not in text else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _field(text: str) -> str | None:
    """The answer in a JSON object that ends the response."""
    start, body = text.find("{"), text.rstrip("` \r\n")
    found = _object(body[start:]) if start >= 0 and body.endswith("}") and ":" in body else None
    if not isinstance(found, dict):
        return None
    fields = {re.sub("[ _-]", "", str(name).lower()): value for name, value in found.items()}
    for name in _ANSWER_FIELDS:
        if name in fields:
            value = fields[name]
            if isinstance(value, list) and len(value) != 1:
                return f"[{', '.join(map(str, value))}]"
            value = value[0] if isinstance(value, list) else value
            return "" if value is None or isinstance(value, dict) else f"Answer: {value}"
    return None


def said(response: str) -> str:
    """What the model says to its reader. Reasoning that was cut off says nothing."""
    text = _THOUGHT_END.split(_COLOUR_CODE.sub("", response))[-1]
    text = _THOUGHT_START.split(text, maxsplit=1)[0]
    return _ROLE.sub("", _TURN_END.split(text, maxsplit=1)[0].strip())


def spoken(response: str) -> str:
    """The same, or only the answer if it ends in a JSON object that has one."""
    text = said(response)
    try:
        field = _field(text)
    except ValueError:  # A literal holds a number with more digits than Python prints.
        return text
    # JSON can spell half of a surrogate pair, which cannot be stored.
    return text if field is None else field.encode(errors="replace").decode()
