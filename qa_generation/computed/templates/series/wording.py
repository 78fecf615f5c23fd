"""Turns of phrase that several templates share. Each gives a question and the same as a claim."""

from collections.abc import Sequence
from random import Random

from qa_generation.computed.facts import BLANK
from qa_generation.computed.view import Plot, Station

Phrase = tuple[str, str]


def how_much(subject: str, rng: Random) -> Phrase:
    """`subject` has no article."""
    opening = rng.choice(("roughly what is the", "what is the approximate", "approximately what is the"))
    return f"{opening} {subject}", f"the {subject} is {BLANK}"


def where(plot: Plot, subject: str, verb: str, rest: str, rng: Random) -> Phrase:
    """Of a position on the horizontal axis. `verb` is the bare form, and the subject is singular."""
    axis = plot.position or "position on the horizontal axis"
    event = f"{subject} {verb}{'es' if verb.endswith('ch') else 's'} {rest}"
    question = rng.choice(
        (
            f"at roughly what {axis} does {subject} {verb} {rest}",
            f"what is the approximate {axis} at which {event}",
        )
    )
    return question, f"the {axis} at which {event} is {BLANK}"


def which_of(listed: str, blank: str, feat: str, rng: Random) -> Phrase:
    """`blank` is how a claim mentions the answer, and `feat` starts with a verb."""
    return rng.choice(
        (
            (f"which of {listed} {feat}", f"out of {listed}, {blank} {feat}"),
            (f"comparing {listed}, which one {feat}", f"when {listed} are compared, {blank} {feat}"),
        )
    )


def stretch(start: Station, end: Station) -> str:
    return f"between {start.mention} and {end.name if end.axis else end.mention}"


def joined(texts: Sequence[str]) -> str:
    return f"{', '.join(texts[:-1])} and {texts[-1]}"


def degree(superlative: str, count: int) -> str:
    """`higher` of two things, and `highest` of more."""
    return superlative.removesuffix("est") + "er" if count == 2 else superlative
