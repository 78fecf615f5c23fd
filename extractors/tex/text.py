"""Expanded TeX as the text that it prints. pylatexenc gives each symbol and accent, one at a time."""

import re
import unicodedata
from functools import cache, lru_cache

from pylatexenc import latex2text, latexwalker

from extractors.tex.limits import MAX_DEPTH, MAX_PARAGRAPH_CHARACTERS
from extractors.tex.nodes import NAME_END, SOFT_SPACE
from extractors.tex.source import reveal
from extractors.tex.symbols import SYMBOLS

_TOKEN = re.compile(rf"\\([A-Za-z@]+|.){NAME_END}?|\$\$?|[{{}}^_&]|[^\\${{}}^_&]+", re.DOTALL)
_MARKUP = re.compile(r"[\\${}^_&]")
_ONE_ARGUMENT = frozenset({
    *"'`^\"~=.cvuHkrdb", "hat", "bar", "vec", "dot", "ddot", "tilde", "check", "breve", "acute", "grave",
    "mathbb", "mathcal", "mathscr", "mathfrak",
})  # fmt: skip
_SYNONYMS = {
    "widehat": "hat",
    "widetilde": "tilde",
    "overline": "bar",
    "mathds": "mathbb",
    "mathbbm": "mathbb",
}
_FRACTIONS = frozenset({"frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"})
_SILENT_IN_MATH = re.compile(
    r"left|right|middle|[bB]igg?[lrm]?|math\w+|\w*(?:brace|style|set|rel|stack)|.*@.*"
)
_LIGATURES = (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("`", "'"))
_SCRIPTS = {
    "^": dict(zip("0123456789+-−∘′*†‡", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻°′*†‡", strict=True)),
    "_": dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True)),
}
_RELATION = re.compile(r"(?<=[^\s(\[:=<>]) *+(:?[=<>]++|[≤≥≈≠∈∉∼≡→∝×±]) *+(?=\S)")
_SOFT_SPACES = re.compile(rf"{SOFT_SPACE}++(?![.,;:!?)\]'’”/-])")
_SPACE_BEFORE_PUNCTUATION = re.compile(r" (?=[.,;)](?: |\Z))")
_CITATIONS = re.compile(r"\[citation\](?:[,;]? ?\[citation\])+")
_OPERATOR = "\x07"
"""Before a word such as "log" in a formula, which stands apart from a letter before it."""
_OPERATOR_AFTER_LETTER = re.compile(rf"(?<=\w){_OPERATOR}")
_MAX_ACCENTED = 40
"""Characters under one accent or in one math alphabet. Longer arguments are left plain."""


def plain_text(tex: str) -> str:
    tex = tex[:MAX_PARAGRAPH_CHARACTERS]
    text = _Printer(tex).rest() if _MARKUP.search(tex) else _ligatures(tex)
    text = _OPERATOR_AFTER_LETTER.sub(" ", text).replace(_OPERATOR, "")
    text = _SOFT_SPACES.sub(" ", text).replace(SOFT_SPACE, "").replace(NAME_END, "")
    text = _SPACE_BEFORE_PUNCTUATION.sub("", " ".join(text.split()))
    return unicodedata.normalize("NFC", reveal(_CITATIONS.sub("[citation]", text)))


def _ligatures(text: str) -> str:
    for typed, printed in _LIGATURES:
        text = text.replace(typed, printed)
    return text.replace("~", " ")


@cache
def _converter() -> latex2text.LatexNodes2Text:
    return latex2text.LatexNodes2Text()


@lru_cache(maxsize=8192)
def _convert(tex: str) -> str:
    return str(_converter().latex_to_text(tex, latex_context=_grammar()))


_grammar = cache(latexwalker.get_default_latex_context_db)


@lru_cache(maxsize=8192)
def _symbol(name: str) -> str | None:
    if name in SYMBOLS:
        return SYMBOLS[name]
    if len(name) == 1 and not name.isalpha():
        return name
    spec = _converter().latex_context.get_macro_spec(name)
    if spec is None:
        return None
    replacement = spec.simplify_repl
    return replacement if isinstance(replacement, str) and "%" not in replacement else ""


def _grouped(text: str) -> str:
    text = text.strip()
    if re.fullmatch(r"\([^()]*\)", text):
        return text
    return f"({text})" if re.search(r"[-+−/=, ×·∈<>≠≤≥]", text) else text


def _fraction(above: str, below: str) -> str:
    is_product = len(below) > 1 and below[0].isdigit() and below[-1].isalpha()
    return f"{_grouped(above)}/{f'({below})' if is_product else _grouped(below)}"


class _Printer:
    def __init__(self, tex: str) -> None:
        self._tokens = [(match[1], match[0]) for match in _TOKEN.finditer(tex)][::-1]
        self._in_math = False
        self._depth = 0

    def rest(self) -> str:
        parts = []
        while self._tokens:
            parts.append(self._next())
        return "".join(parts)

    def _until(self, *ends: str) -> str:
        parts = []
        while self._tokens and self._tokens[-1][1].removesuffix(NAME_END) not in ends:
            parts.append(self._next())
        del self._tokens[-1:]
        return "".join(parts)

    def _next(self) -> str:
        name, token = self._tokens.pop()
        if not name and token[0] not in "${}^_&":
            return token.replace("~", " ") if self._in_math else _ligatures(token)
        if self._depth > MAX_DEPTH:
            return ""
        self._depth += 1
        text = self._command(name) if name else self._special(token)
        self._depth -= 1
        return text

    def _special(self, token: str) -> str:
        if token == "{":
            return self._until("}")
        if token[0] == "$":
            return self._math(token)
        if token not in _SCRIPTS:
            return " " * (token == "&")
        if not self._in_math:
            return token
        script, small = " ".join(self._argument().split()).lstrip(_OPERATOR), _SCRIPTS[token]
        return (
            "".join(map(small.__getitem__, script))
            if set(script) <= small.keys()
            else token + _grouped(script)
        )

    def _math(self, end: str) -> str:
        was_in_math, self._in_math = self._in_math, True
        if end == "$" and (closing := self._doubled_closing()) is not None:
            self._tokens[closing : closing + 1] = [(None, "$"), (None, "$")]
        text = _RELATION.sub(r" \1 ", self._until(end).strip())
        self._in_math = was_in_math
        return f" {text} " if end in ("$$", r"\]") else text

    def _doubled_closing(self) -> int | None:
        """Where `$a$$b$` ends one formula and starts the next."""
        for index in range(len(self._tokens) - 1, -1, -1):
            if self._tokens[index][1][0] == "$":
                return index if self._tokens[index][1] == "$$" else None
        return None

    def _skip_spaces(self) -> None:
        while self._tokens and self._tokens[-1][1][0] in " \t\n":
            if rest := self._tokens.pop()[1].lstrip(" \t\n"):
                self._tokens.append((None, rest))

    def _argument(self) -> str:
        self._skip_spaces()
        if not self._tokens or self._tokens[-1][1][0] in "}$":
            return ""
        name, token = self._tokens[-1]
        if not name and len(token) > 1:
            self._tokens[-1] = (None, token[1:])
            return token[0]
        return self._next()

    def _command(self, name: str) -> str:
        name = _SYNONYMS.get(name, name)
        if name in "([":
            return self._math(r"\)" if name == "(" else r"\]")
        if name in _ONE_ARGUMENT:
            argument = self._argument().replace("ı", "i")
            if len(argument) > _MAX_ACCENTED or _MARKUP.search(argument) or "%" in argument:
                return argument
            return _convert(f"\\{name}{{{argument}}}") if argument else name * (name in "~^")
        if name in _FRACTIONS:
            return _fraction(self._argument(), self._argument().strip())
        if name == "not":
            return unicodedata.normalize("NFC", self._argument() + "\N{COMBINING LONG SOLIDUS OVERLAY}")
        if name in ("binom", "tbinom", "dbinom"):
            return f"C({self._argument().strip()}, {self._argument().strip()})"
        if name == "sqrt":
            return f"√{_grouped(self._argument())}"
        symbol = "" if name in ")]" else _symbol(name)
        if self._in_math:
            return self._math_symbol(name, symbol)
        if name[0].isalpha():
            self._skip_spaces()
        return symbol or ""

    def _math_symbol(self, name: str, symbol: str | None) -> str:
        if name in ("left", "right") and self._tokens and self._tokens[-1][1][0] == ".":
            self._argument()
        if symbol is None:
            # Operators such as \argmax, and symbols that nobody told us of, read best as their name.
            takes_argument = bool(self._tokens) and self._tokens[-1][1] == "{"
            symbol = "" if takes_argument or _SILENT_IN_MATH.fullmatch(name) else name
        follows_letter = bool(self._tokens) and (
            bool(self._tokens[-1][0]) or self._tokens[-1][1][0].isalnum()
        )
        if len(symbol) > 1 and symbol.isalpha():
            return f"{_OPERATOR}{symbol}{' ' * follows_letter}"
        return symbol
