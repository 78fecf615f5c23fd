"""Alternatives among which nothing but the picture favours the key."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import TypeVar

from qa_generation.computed.facts import Pick

T = TypeVar("T")

# Alternatives to a key, at most.
_RIVALS = 3


def around(key: str, ordered: Sequence[str], rng: Random) -> Pick | None:
    """A run of neighbours in which the key is as likely at any place. None for a key at either end."""
    index = ordered.index(key)
    reach = min(index, len(ordered) - 1 - index, _RIVALS)
    start = index - rng.randint(0, reach)
    return Pick(key, tuple(ordered[start : start + reach + 1])) if reach else None


def among(found: Mapping[str, T], rng: Random, *, open_ended: bool = True) -> tuple[Pick, T] | None:
    """One of the cases that a plot offers, by their answers.

    Only answers that occur are offered, each as likely to be the key, so knowing that loss falls is no help.
    """
    if len(found) < 2:
        return None
    key = rng.choice(sorted(found))
    return Pick(key, tuple(sorted(found)), open_ended=open_ended), found[key]
