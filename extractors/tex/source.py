"""A file's text as the reader wants it: no comments, one character for a blank line, inert verbatim."""

import re

PAR = "\f"
"""Stands for a blank line."""

_SPECIALS = "\\{}$&#^_%~"
_PRIVATE_USE = 0xF0000
_HIDE = {ord(special): _PRIVATE_USE + ord(special) for special in _SPECIALS}
_REVEAL = {hidden: shown for shown, hidden in _HIDE.items()}

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff]")
_BLANK_LINES = re.compile(r"\n[ \t]*\n[ \t\n]*")
_UNSCANNED = re.compile(
    r"""
    %[^\n]*(?P<joined>\n[ \t]*+(?!\n))?
    | \\(?: [\\%]
        | (?:url|href|nolinkurl)[ ]*\{(?P<address>[^{}\n\#%]*+%[^{}\n]++)\}
        | begin\{(?P<name>verbatim\*?|Verbatim|lstlisting|minted)\}(?!\})
          (?P<listing>(?:[^\\]++|\\(?!(?:begin|end)\{(?P=name)\}))*+)(?=\\end\{(?P=name)\})
        | (?:verb\*?|lstinline(?:\[[^\]\n]{0,200}\])?|mintinline\{\w+\})
          (?P<fence>[^A-Za-z@\s{\[\\}])(?P<code>[^\n]{0,500}?)(?P=fence)
    )""",
    re.VERBOSE,
)
_ENDS_IN_WORD = re.compile(r"\\[A-Za-z@]+\Z")
_LONGEST_NAME = 64


def hide(text: str) -> str:
    """`text` with TeX's special characters made ordinary, until `reveal`."""
    return text.translate(_HIDE)


def reveal(text: str) -> str:
    return text if text.isascii() else text.translate(_REVEAL)


def ends_in_command(text: str, end: int) -> bool:
    """Would a letter at `end` become part of a command's name?"""
    return _ENDS_IN_WORD.search(text, max(0, end - _LONGEST_NAME), end) is not None


def _replace(match: re.Match[str]) -> str:
    if match[0][0] == "%":
        return " " if match["joined"] and ends_in_command(match.string, match.start()) else ""
    if match["listing"]:
        return match[0].replace("%", hide("%"))
    literal = match["address"] or match["code"]
    if not literal:
        return match[0]
    return match[0][: -len(literal) - 1] + hide(literal) + match[0][-1]


def clean(text: str) -> str:
    text = _CONTROLS.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    return _BLANK_LINES.sub(PAR, _UNSCANNED.sub(_replace, text))


def compilable(text: str) -> str:
    """Cleaned text as TeX itself can read it again."""
    return reveal(text).replace(PAR, "\n\n")
