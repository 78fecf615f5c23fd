"""Markdown in which a paper's words stay words."""

import re
from collections.abc import Iterable, Sequence

# All that can start markup, mathematics, an emoji or a link, even a bare one.
_MARKUP = re.compile(r"[][\\`*_{}<>()#+!|~$&:@=^]|(?<=www)\.")
_CONTROL = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    """Enough for an indented code block."""
    return _CONTROL.sub(" ", text).strip()


def plain(value: object) -> str:
    """For use inside a line or a table's cell."""
    text = f"{value:,}" if type(value) is int else "" if value is None else str(value)
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are Markdown already."""
    return "\n".join("| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *rows))
