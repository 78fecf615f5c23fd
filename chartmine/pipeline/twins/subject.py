"""A figure that twins are made of."""

from collections.abc import Sequence

from msgspec import Struct

from qa_generation.rekeying import Rekeyer
from storage.records.figures import Figure, Graphic
from storage.records.questions import Question
from storage.records.reading import Reading


class Subject(Struct, frozen=True):
    figure: Figure
    graphics: tuple[Graphic, ...]
    vectors: tuple[Graphic, ...]
    """Those that were rendered from a PDF."""
    readings: tuple[Reading, ...]
    """One for each of the vectors."""
    askable: frozenset[str]
    """The ids of the graphics whose readings may give keys."""
    questions: tuple[Question, ...]
    """The computed ones."""

    def sure(self, readings: Sequence[Reading]) -> dict[str, Reading]:
        """Of one reading for each vector, those that may give keys."""
        ids = (graphic.graphic_id for graphic in self.vectors)
        return {name: one for name, one in zip(ids, readings, strict=True) if name in self.askable}

    def rekeyer(self, readings: Sequence[Reading]) -> Rekeyer:
        return Rekeyer(self.graphics, self.sure(readings))
