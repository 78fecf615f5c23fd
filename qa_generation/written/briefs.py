"""What the writer is asked for: for each figure, some questions on the image alone and some that need its text."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, islice
from random import Random
from typing import Literal, get_args

from msgspec import Struct

from qa_generation.computed.formats import Mix
from qa_generation.computed.quotas import in_turns
from qa_generation.computed.view.scene import Scene
from qa_generation.prompts import prompt, quoted
from qa_generation.written.digest import digest
from qa_generation.written.drafts import Askable, reply_schema
from storage.records.figures import Figure
from storage.records.ids import content_id
from storage.records.questions import Format
from vision_models import Request

Needs = Literal["image", "image_and_text"]
# The most characters of a caption, and of its paragraphs together, that a prompt quotes.
_CAPTION_CHARACTERS = 3_000
_CONTEXT_CHARACTERS = 8_000
# More questions than this in one reply would pass the usual token limits.
_MOST_IN_A_REPLY = 12
# What a dry run assumes that one question takes in the reply.
_TOKENS_OF_A_DRAFT = 130


def quotable(caption: str, paragraphs: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    starts = accumulate(map(len, paragraphs), initial=0)
    return caption[:_CAPTION_CHARACTERS], tuple(
        text[: _CONTEXT_CHARACTERS - start]
        for text, start in zip(paragraphs, starts, strict=False)
        if start < _CONTEXT_CHARACTERS
    )


class Subject(Struct, frozen=True, eq=False):
    """A figure to write about."""

    figure: Figure
    kind: Askable
    image_path: str
    image: bytes
    scene: Scene

    @property
    def caption(self) -> str:
        return quotable(self.figure.caption, ())[0]

    @property
    def context(self) -> tuple[str, ...]:
        return quotable("", self.figure.context)[1]


class Brief(Struct, frozen=True, eq=False):
    subject: Subject
    needs: Needs
    formats: Counter[Format]
    """How many questions of each format are wanted."""
    plain: bool = False
    """The writer is a trained annotator. It states no claims, and its true/false statements have no blank."""


def _formats(count: int, mix: Mix, rng: Random) -> Counter[Format]:
    """Evenly spaced draws from a random start: each reply is near the mix, and many replies are right on it."""
    ends, start = list(accumulate(mix)), rng.random()
    draws = ((index + start) / count * ends[-1] for index in range(count))
    return Counter(get_args(Format)[sum(draw >= end for end in ends[:-1])] for draw in draws)


def briefs_for(
    subjects: Sequence[Subject],
    *,
    seed: int,
    per_figure: int,
    per_paper: int,
    mix: Mix,
    plain: bool = False,
    with_text: bool = True,
) -> list[Brief]:
    """The caps are shared out before anything is paid for. Figures take turns, and so do a figure's two modes."""

    def wishes(subject: Subject) -> list[tuple[Subject, Needs]]:
        modes = get_args(Needs)[: 2 if with_text and (subject.caption or subject.context) else 1]
        return [(subject, needs) for needs in (modes * _MOST_IN_A_REPLY)[:per_figure]]

    counts = Counter(islice(in_turns(map(wishes, subjects)), per_paper))
    return [
        Brief(
            subject,
            needs,
            _formats(count, mix, Random(content_id(seed, subject.figure.figure_id, needs))),
            plain,
        )
        for (subject, needs), count in counts.items()
    ]


def request_for(brief: Brief) -> Request:
    subject, with_text = brief.subject, brief.needs == "image_and_text"
    reading = digest(subject.scene)
    wanted = ", ".join(f"{count} {name}" for name, count in brief.formats.items())
    parts = [
        quoted("caption", subject.caption) if with_text else "",
        quoted("context", subject.context) if with_text else "",
        quoted("reading", reading) if reading else "",
        f"Questions to write, by format: {wanted}.",
    ]
    system = "\n\n".join(map(prompt, ("write", f"write_{subject.kind}", f"write_{brief.needs}")))
    text, tokens = "\n\n".join(filter(None, parts)), _TOKENS_OF_A_DRAFT * brief.formats.total()
    return Request(system, text, (subject.image,), reply_schema(subject.kind), answer_tokens=tokens)
