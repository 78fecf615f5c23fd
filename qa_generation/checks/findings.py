"""What recomputing a claim gives."""

from collections.abc import Sequence

from msgspec import Struct

from qa_generation.answers import plain
from storage.records.questions import Evidence

KEY_SHARE = 0.5
"""Answers are graded around the key, so the key itself must be within this share of the tolerance."""


class Unchecked(Exception):
    """The reading cannot settle the claim. The argument says why."""


class Contradicted(Exception):
    """The reading rules the claim out, whatever its answer."""


class Amount(Struct, frozen=True):
    value: float
    tolerance: float
    """How far off a value read by eye may be."""
    evidence: Evidence


class Names(Struct, frozen=True):
    right: frozenset[str]
    """Each of these is a right answer, as far as the eye can tell."""
    known: tuple[str, ...]
    """All names of their sort in the figure."""
    evidence: Evidence
    complete: bool = True
    """False if others may be right too."""


def index_of(name: str, names: Sequence[str | None], *, complete: bool) -> int:
    found = [i for i, one in enumerate(names) if one == name] or [
        i for i, one in enumerate(names) if one and plain(one) == plain(name)
    ]
    if len(found) == 1:
        return found[0]
    if found or not complete:
        raise Unchecked(f"the reading does not single out {name!r}")
    raise Contradicted(f"the figure has no {name!r}")
