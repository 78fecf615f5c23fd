"""Runs TeX source as far as figures and text need: it expands macros, keeps scope and builds boxes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager

from extractors.tex.files import PaperFiles
from extractors.tex.limits import MAX_DEPTH, MAX_EXPANSIONS, Budget, OverLimit
from extractors.tex.macros import Macro, sealed
from extractors.tex.nodes import NAME_END, Box, Node, Target
from extractors.tex.reader import Reader
from extractors.tex.scope import Builtin, Meaning, Register, Scope, Setup
from extractors.tex.source import compilable
from storage.records.failures import Cause, Problem

_STEP = re.compile(r"([^\\{}]*)(?:\\(?:([A-Za-z@]+)([ \t\n]*)|(.?))|([{}]))?", re.DOTALL)
"""Plain text in bulk, then a command or a brace."""
_NOT_CONDITIONALS = frozenset({"iff", "ifthenelse"})
_FIGURE_CODE = re.compile(r"\\(?:includegraphics|begin\{figure)")


class Finished(Exception):
    """`\\end{document}` was reached."""


class Machine:
    def __init__(
        self, files: PaperFiles, meanings: dict[str, Meaning], firm: frozenset[str], budget: Budget
    ) -> None:
        self.files = files
        self.scope = Scope(dict(meanings))
        self.firm = firm
        """Names that carry a document's structure, which a style file may not redefine."""
        self.budget = budget
        self.reader = Reader("", Budget())
        self.page = self.scope.box
        self.open_files: list[str] = []
        self.read_files: set[str] = set()
        self.folder = ""
        self.preamble: str | None = None
        """None until `\\begin{document}`."""
        self.in_style_file = False
        self.global_next = False
        self.labels: dict[str, Target] = {}
        self.problems: dict[Problem, None] = {}
        self.saved_boxes: dict[str, Box] = {}
        self.figure_count = 0
        self._depth = 0
        self._floor = 0
        """Groups that were open before the argument being run, and that it may not close."""
        self._expansions = 0
        self._groups_before = 0
        """Open before the command of a file that is being carried out."""

    def emit(self, node: Node) -> None:
        self.scope.box.nodes.append(node)

    def report(self, problem: Problem) -> None:
        self.problems[problem] = None
        self.emit(problem)

    def remember(self, tex: str) -> None:
        """Keeps a definition for the drawings that follow. The preamble reaches them whole."""
        if self.preamble is not None and not self.in_style_file and r"\cm@" not in tex:
            self.scope.setup = Setup(compilable(tex), self.scope.setup)

    def folders(self, path_macro: str = "input@path") -> list[str]:
        """Where a file is looked for, in order."""
        imported = [self.scope.body("cm@import"), *self.scope.body("cm@enclosing").split("\n")]
        bases = [*(posixpath.join(self.folder, each) for each in imported if each), self.folder]
        listed = re.findall(r"\{([^{}]*)\}", self.expand(self.scope.body(path_macro)))
        return [*bases, *(posixpath.join(base, each.strip(' "')) for base in bases for each in listed), ""]

    @contextmanager
    def reading(self, text: str) -> Iterator[Reader]:
        """Reads `text` alone, so that no command in it can take what comes after."""
        outer = self.reader
        with self.nested():
            self.reader = Reader(text, self.budget)
            try:
                yield self.reader
            finally:
                self.reader = outer

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self._depth >= MAX_DEPTH:
            raise OverLimit(f"files, boxes or arguments are nested more than {MAX_DEPTH} deep")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def run_file(self, path: str, text: str) -> None:
        self.open_files.append(path)
        self.read_files.add(path)
        outer = self._expansions, self._groups_before
        self._groups_before = len(self.scope.groups)
        try:
            with self.reading(text) as reader:
                while reader.more():
                    try:
                        self._run(is_file=True)
                    except OverLimit as error:
                        self.scope.close_to(self._groups_before)
                        self.report(Problem(Cause.OVER_LIMIT, f"{path}: {error}"))
                        self.budget.spend(0, MAX_DEPTH)
                        reader.drop_expansions()
        finally:
            self.open_files.pop()
            self._expansions, self._groups_before = outer

    def run(self, text: str) -> None:
        with self.reading(text):
            self._run(is_file=False)

    @contextmanager
    def inside(self, box: Box) -> Iterator[Box]:
        """A group whose output goes to `box`."""
        depth, floor = len(self.scope.groups), self._floor
        self.scope.open("")
        self.scope.box, self._floor = box, depth + 1
        try:
            yield box
        finally:
            self.scope.close_to(depth)
            self._floor = floor

    def typeset(self, text: str) -> Box:
        with self.inside(Box()) as box:
            self.run(text)
        return box

    def close_group(self, opener: str) -> None:
        """A brace closes only a brace. An environment also closes whatever was left open in it."""
        groups = self.scope.groups
        for depth in range(len(groups) - 1, self._floor - 1, -1):
            if groups[depth][0] == opener:
                self.scope.close_to(depth)
                return
            if opener == "{":
                return

    def _run(self, *, is_file: bool) -> None:
        reader, scope, budget = self.reader, self.scope, self.budget
        meanings, step = scope.meanings, _STEP.match
        while reader.position < len(reader.text) or reader.more():
            match = step(reader.text, reader.position)
            assert match
            reader.position = match.end()
            text, word, spaces, symbol, brace = match.groups()
            if text:
                scope.box.nodes.append(text)
            budget.steps -= 1
            if budget.steps < 0:
                budget.spend(0)
            if brace:
                self._brace(brace)
            elif name := word or symbol:
                if is_file and not reader.suspended:
                    self._expansions, self._groups_before = 0, len(scope.groups)
                if not self._carry_out(name, meanings.get(name)):
                    scope.box.nodes.append(f"\\{name}{NAME_END}{spaces or ''}")

    def _brace(self, brace: str) -> None:
        self.scope.box.nodes.append(brace)
        if brace == "{":
            self.scope.open("{")
        else:
            self.close_group("{")

    def _carry_out(self, name: str, meaning: Meaning | None) -> bool:
        if isinstance(meaning, Builtin):
            meaning.run(self, meaning.name)
            return True
        if isinstance(meaning, Register):
            self.reader.push(f"\\cm@assign\\{name} ")
            return True
        return self.expand_command(name, meaning)

    def is_conditional(self, name: str) -> bool:
        """Of a command just read. An unknown `\\ifname` that takes no argument is some package's switch."""
        meaning = self.scope.meanings.get(name)
        if meaning is not None:
            return isinstance(meaning, Builtin) and meaning.conditional
        return name.startswith("if") and name not in _NOT_CONDITIONALS and self.reader.peek() != "{"

    def expand_command(self, name: str, meaning: Meaning | None) -> bool:
        """Expands the command just read by one step, if it can be expanded."""
        if isinstance(meaning, Macro):
            if meaning.needs and not self.understands(meaning):
                return False
            self._expansions += 1
            if self._expansions > MAX_EXPANSIONS:
                self.scope.assign(name, None if name not in self.firm else meaning, everywhere=True)
                raise OverLimit(f"\\{name} is still expanding after {MAX_EXPANSIONS:,} macro calls")
            if expansion := meaning.expansion(self.reader):
                self.reader.push(expansion)
        elif isinstance(meaning, Builtin) and meaning.expandable:
            with self.nested():
                meaning.run(self, meaning.name)
        elif meaning is None and name.startswith("if") and self.is_conditional(name):
            self.reader.push(r"\cm@unknownif ")
        else:
            return False
        return True

    def understands(self, macro: Macro) -> bool:
        """Is it safe to expand this macro of a style file?"""
        return all(name in self.scope.meanings for name in macro.needs) or bool(
            _FIGURE_CODE.search(macro.body)
        )

    def expanded_token(self) -> str:
        """Reads the next token that is no space and cannot be expanded."""
        while self.reader.peek():
            token = self.reader.token()
            if token[0] != "\\" or not self.expand_command(token[1:], self.scope.meanings.get(token[1:])):
                return token
        return ""

    def expand(self, text: str) -> str:
        """`text` with its macros and conditionals expanded and nothing carried out, as by `\\edef`."""
        if "\\" not in text:
            return text
        parts = []
        with self.reading(text) as reader:
            while reader.more() and (match := reader.match(_STEP)):
                self.budget.spend(0, 1)
                name = match[2] or match[4]
                parts.append(match[1] + (match[5] or ""))
                if name == "noexpand":
                    parts.append(sealed(reader.token()))
                elif name == "unexpanded":
                    parts.append(sealed(reader.argument()))
                elif name and not self.expand_command(name, self.scope.meanings.get(name)):
                    parts.append(sealed(f"\\{name}"))
        return "".join(parts)

    def word(self) -> str:
        """The next argument as a name or key."""
        return " ".join(self.expand(self.reader.argument()).split())
