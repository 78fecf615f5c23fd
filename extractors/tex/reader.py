"""Reads tokens and arguments from a text, with macro expansions stacked on top of it.

`@` is always a letter, and category codes never change.
"""

import re
from functools import lru_cache

from extractors.tex.limits import Budget
from extractors.tex.source import PAR

_SPACES = re.compile(r"[ \t\n]*")
_TOKEN = re.compile(r"(\\[A-Za-z@]+)[ \t\n]*|(\\?.)", re.DOTALL)
_BRACES = re.compile(r"\\.|[{}]", re.DOTALL)
_FLAT_GROUP = re.compile(r"[ \t\n]*+\{((?:[^{}\\]++|\\.)*+)\}", re.DOTALL)


@lru_cache(maxsize=256)
def _delimiter_pattern(delimiter: str) -> re.Pattern[str]:
    pattern = re.escape(delimiter).replace("\\ ", r"[ \t\n]+")
    if delimiter == r"\par":
        pattern = f"{PAR}|{pattern}"
    if re.search(r"\\[A-Za-z@]+\Z", delimiter):
        pattern += r"(?![A-Za-z@])[ \t\n]*"
    return re.compile(rf"({pattern})|\\.|[{{}}]", re.DOTALL)


def unbraced(text: str) -> str:
    """`text` without the one pair of braces around all of it, if it has one."""
    if not text.startswith("{") or not text.endswith("}"):
        return text
    depth = 0
    for match in _BRACES.finditer(text):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0:
            return text[1:-1] if match.end() == len(text) else text
    return text


def split_outside_braces(text: str, separator: str = ",") -> list[str]:
    parts, start, depth = [], 0, 0
    for match in _delimiter_pattern(separator).finditer(text):
        depth += (match[0] == "{") - (match[0] == "}")
        if match[1] and depth == 0:
            parts.append(text[start : match.start()].strip())
            start = match.end()
    return [*parts, text[start:].strip()]


def key_values(text: str) -> dict[str, str]:
    pairs = (part.partition("=") for part in split_outside_braces(text) if part)
    return {key.strip(): unbraced(value.strip()) for key, _, value in pairs}


class Reader:
    __slots__ = ("budget", "position", "suspended", "text")

    def __init__(self, text: str, budget: Budget) -> None:
        budget.spend(len(text), 1)
        self.text = text
        self.position = 0
        self.suspended: list[tuple[str, int]] = []
        self.budget = budget

    def push(self, text: str) -> None:
        """Makes `text` the next thing read."""
        self.budget.spend(len(text), 1)
        # The bottom text stays even when finished, so that `suspended` is empty only while it is read.
        if self.position < len(self.text) or not self.suspended:
            self.suspended.append((self.text, self.position))
        self.text, self.position = text, 0

    def more(self) -> bool:
        while self.position >= len(self.text):
            if not self.suspended:
                return False
            self.text, self.position = self.suspended.pop()
        return True

    def drop_expansions(self) -> None:
        if self.suspended:
            self.text, self.position = self.suspended[0]
            self.suspended.clear()

    def finish(self) -> None:
        self.suspended.clear()
        self.position = len(self.text)

    def peek(self) -> str:
        """Skips spaces, and gives the next character, or "" at the end."""
        while self.more():
            character = self.text[self.position]
            if character not in " \t\n":
                return character
            self.match(_SPACES)
        return ""

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Consumes `pattern` if it comes next."""
        self.more()
        match = pattern.match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def take(self, character: str) -> bool:
        """Consumes `character` if it is the next one that is no space."""
        spaced = self.more() and self.text[self.position] in " \t\n"
        if self.peek() == character:
            self.position += 1
            return True
        if spaced:
            self.push(" ")
        return False

    def token(self) -> str:
        """The next character or command, with its backslash."""
        match = self.match(_TOKEN)
        return (match[1] or match[2]) if match else ""

    def next_token(self) -> str:
        """The next token that is no space, left unread."""
        self.peek()
        match = _TOKEN.match(self.text, self.position)
        return (match[1] or match[2]) if match else ""

    def argument(self) -> str:
        if flat := self.match(_FLAT_GROUP):
            return flat[1]
        character = self.peek()
        if character == "{":
            self.position += 1
            return self.until("}") or ""
        return "" if character in ("}", PAR) else self.token()

    def optional(self, opening: str = "[", closing: str = "]") -> str | None:
        if not self.take(opening):
            return None
        found = self.until(closing)
        return None if found is None else unbraced(found)

    def options(self) -> list[str]:
        """Every bracketed argument that comes next."""
        found = []
        while (option := self.optional()) is not None:
            found.append(option)
        return found

    def until(self, delimiter: str) -> str | None:
        """Reads past `delimiter` outside braces. Without one, nothing is read."""
        pattern = _delimiter_pattern(delimiter)
        parts: list[str] = []
        depth = 0
        level, text, start = len(self.suspended), self.text, self.position
        while True:
            for match in pattern.finditer(text, start):
                self.budget.characters -= 20
                if match[1] and depth == 0:
                    del self.suspended[level:]
                    self.text, self.position = text, match.end()
                    return "".join([*parts, text[start : match.start()]])
                depth += (match[0] == "{") - (match[0] == "}")
                if depth < 0:
                    self.budget.spend(match.end() - start)
                    return None
            self.budget.spend(len(text) - start, 1)
            if level == 0:
                return None
            parts.append(text[start:])
            level -= 1
            text, start = self.suspended[level]

    def search(self, pattern: re.Pattern[str]) -> tuple[str, re.Match[str] | None]:
        """Reads past the next `pattern`, whatever the braces, or to the end. Also gives the text before."""
        parts = []
        while self.more():
            match = pattern.search(self.text, self.position)
            parts.append(self.text[self.position : match.start() if match else None])
            self.position = match.end() if match else len(self.text)
            if match:
                return "".join(parts), match
        return "".join(parts), None

    def environment_body(self, name: str, *, nests: bool = True) -> str:
        """Reads past `\\end{name}`, without expanding anything."""
        pattern = re.compile(rf"\\({'begin|end' if nests else 'end'})\s*\{{{re.escape(name)}\}}")
        parts, depth = [], 1
        while True:
            before, match = self.search(pattern)
            parts.append(before)
            depth += 1 if match and match[1] == "begin" else -1
            if not match or depth == 0:
                return "".join(parts)
            parts.append(match[0])
