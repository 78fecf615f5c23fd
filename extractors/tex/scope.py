"""What each name means, and how groups undo that."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from extractors.tex.limits import MAX_GROUPS, OverLimit
from extractors.tex.macros import Macro
from extractors.tex.nodes import Box, Target

if TYPE_CHECKING:
    from extractors.tex.machine import Machine

Handler = Callable[["Machine", str], None]
"""Carries out a command. It is given the name under which it was registered."""


class Builtin(Struct, frozen=True):
    name: str
    run: Handler
    expandable: bool = False
    conditional: bool = False
    """It is closed by `\\fi`."""


class Register(Struct, frozen=True):
    """A count, or a length in PostScript points."""

    value: float = 0
    is_length: bool = True


Meaning = Macro | Builtin | Register


class Commands(dict[str, Meaning]):
    """Builtins by name. An environment's two ends are named `{name}` and `{/name}`."""

    def add(
        self, names: str, *, expandable: bool = False, conditional: bool = False
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            for name in names.split():
                self[name] = Builtin(name.strip("{}"), handler, expandable or conditional, conditional)
            return handler

        return register


class Setup(Struct, frozen=True):
    """The definitions in force since the preamble, as source, latest first."""

    tex: str
    earlier: Setup | None


class Scope:
    def __init__(self, meanings: dict[str, Meaning]) -> None:
        self.meanings = meanings
        self.box = Box()
        """Where output goes."""
        self.target = Target("section")
        """What a `\\label` would point at."""
        self.setup: Setup | None = None
        self.groups: list[tuple[str, int, Box, Target, Setup | None]] = []
        """What opened each ("{" or an environment's name), and the state to go back to."""
        self._undo: list[tuple[str, Meaning | None, int]] = []
        self._global_assignments: dict[str, int] = {}

    def assign(self, name: str, meaning: Meaning | None, *, everywhere: bool = False) -> None:
        if everywhere:
            self._global_assignments[name] = self._global_assignments.get(name, 0) + 1
        elif self.groups:
            self._undo.append((name, self.meanings.get(name), self._global_assignments.get(name, 0)))
        self._set(name, meaning)

    def _set(self, name: str, meaning: Meaning | None) -> None:
        if meaning is None:
            self.meanings.pop(name, None)
        else:
            self.meanings[name] = meaning

    def body(self, name: str) -> str:
        meaning = self.meanings.get(name)
        return meaning.body if isinstance(meaning, Macro) else ""

    def value(self, name: str) -> float:
        meaning = self.meanings.get(name)
        return meaning.value if isinstance(meaning, Register) else 0

    def open(self, opener: str) -> None:
        if len(self.groups) >= MAX_GROUPS:
            raise OverLimit(f"more than {MAX_GROUPS} groups are open at once")
        self.groups.append((opener, len(self._undo), self.box, self.target, self.setup))

    def close_to(self, depth: int) -> None:
        if depth >= len(self.groups):
            return
        _, mark, self.box, self.target, self.setup = self.groups[depth]
        del self.groups[depth:]
        while len(self._undo) > mark:
            name, meaning, assignments = self._undo.pop()
            if assignments == self._global_assignments.get(name, 0):
                self._set(name, meaning)
