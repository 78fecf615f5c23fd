"""What separates a long paper from one that would never finish."""

from collections.abc import Iterator
from contextlib import contextmanager

MAX_FILE_BYTES = 20_000_000
"""Of one TeX file. Plots exported as TikZ reach a few megabytes."""
MAX_STEPS = 2_000_000
"""Commands and braces in a document, after expansion. A usual paper has about 10,000."""
MAX_CHARACTERS = 100_000_000
"""Read, expanded or searched in a document. A usual paper needs under a million."""
MAX_EXPANSIONS = 50_000
"""Macro calls that follow from one command of a file. More is taken for endless recursion."""
MAX_MACRO_CHARACTERS = 5_000_000
"""That one macro call gives."""
MAX_DEPTH = 40
"""Files, boxes, arguments or terms of an expression inside one another. Python's stack holds this many."""
MAX_GROUPS = 255
"""Braces and environments open at once, as in TeX."""
MAX_LOOP_ITEMS = 1_000
"""Turns of one `\\foreach`."""
MAX_PARAGRAPH_CHARACTERS = 20_000
"""Of source in one caption or citing paragraph: several pages."""
MAX_FIGURES = 2_000
"""In a document."""


class OverLimit(Exception):
    """One command of a file cannot be finished. Scanning resumes after it."""


class Exhausted(Exception):
    """The document's budget is spent. What was found so far is kept."""


class Budget:
    """The work left for one document."""

    def __init__(self) -> None:
        self.steps = MAX_STEPS
        self.characters = MAX_CHARACTERS

    @contextmanager
    def halved(self) -> Iterator[None]:
        """Half of what is left is set aside meanwhile."""
        steps, characters = self.steps // 2, self.characters // 2
        self.spend(characters, steps)
        try:
            yield
        finally:
            self.steps += steps
            self.characters += characters

    def spend(self, characters: int, steps: int = 0) -> None:
        self.characters -= characters
        self.steps -= steps
        if self.characters < 0:
            raise Exhausted(f"the source expands to more than {MAX_CHARACTERS:,} characters")
        if self.steps < 0:
            raise Exhausted(f"the source expands to more than {MAX_STEPS:,} commands")
