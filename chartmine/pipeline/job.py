"""What a stage is given, and what it gives back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from chartmine.settings import Settings
from storage.files import Blobs
from storage.records.failures import Failure, Problem
from storage.records.figures import Classification, Figure, Graphic, GraphicReading, Kind
from storage.records.questions import Question
from vision_models import Models

if TYPE_CHECKING:
    from chartmine.pipeline.workers import Workers

# A message quotes the paper, whose text has no bound of its own.
_MAX_MESSAGE_CHARACTERS = 500


class Source(Struct, frozen=True):
    """A paper's source, with the id that it has in the lake."""

    paper_id: str
    path: str
    sha256: str
    version: int | None = None
    in_lake: bool = False
    """Whether `path` is from the lake's root, as a crawled paper's is."""


class SourceGone(Exception):
    """A crawled source is no longer in the lake. The paper keeps the rows that it has."""


class Job(Struct, frozen=True):
    """One paper at one stage, with what the stages that it needs have stored."""

    stage: str
    source: Source
    figures: tuple[Figure, ...] = ()
    graphics: tuple[Graphic, ...] = ()
    readings: tuple[GraphicReading, ...] = ()
    kinds: dict[str, Kind] = {}
    """By figure id, as the `figures` view gives them. Only for a stage that `writes`, like `questions`."""
    questions: tuple[Question, ...] = ()
    """All of the paper's, with the rejected ones."""
    classifications: tuple[Classification, ...] = ()
    unalterable: bool = False

    def graphics_of(self, figure: Figure) -> list[Graphic]:
        return [graphic for graphic in self.graphics if graphic.figure_id == figure.figure_id]

    def failure(self, problem: Problem, figure_id: str | None = None, *, about: str | None = None) -> Failure:
        message = f"{about}: {problem.message}" if about else problem.message
        return Failure(
            self.source.paper_id, figure_id, self.stage, problem.cause, message[:_MAX_MESSAGE_CHARACTERS]
        )


class Tools(Struct, frozen=True):
    settings: Settings
    blobs: Blobs
    workers: Workers
    models: Models


class Outcome(Struct, frozen=True):
    records: tuple[Struct, ...] = ()
    failed: bool = False
    """Nothing could be done for the paper."""
    waiting_for: tuple[str, ...] = ()

    @classmethod
    def join(cls, parts: list[Outcome]) -> Outcome:
        return cls(
            records=tuple(record for part in parts for record in part.records),
            waiting_for=tuple(sorted({name for part in parts for name in part.waiting_for})),
        )


MODEL = "vision model"
"""In `waiting_for`, beside the names of programs."""
