"""What a template states. Every format of question is made from one of these."""

from functools import cached_property

from msgspec import Struct

from qa_generation.computed.numbers import Gauge
from qa_generation.computed.view import Spot
from storage.records.questions import Evidence, EvidenceNode, EvidencePoint
from storage.records.reading import Edge

# Stands for the answer in a claim. Labels with control characters are never used, so none can contain it.
BLANK = "\0"

Cited = EvidencePoint | EvidenceNode | Edge


class Pick(Struct, frozen=True):
    """An answer that is one of a few texts, all the others being plainly wrong."""

    key: str
    candidates: tuple[str, ...]
    """The key and its alternatives."""
    ordered: bool = False
    """Whether the candidates are numbers, listed in order, so that the key's rank could give it away."""
    open_ended: bool = True
    """Whether a person who is shown no options would write the key as it stands."""


class Amount(Struct, frozen=True):
    """An answer that is read off an axis."""

    value: float
    gauge: Gauge
    lopsided: bool = False
    """Whether such amounts crowd at one end of the gauge, as gaps do near zero."""


class Fact(Struct, frozen=True, dict=True):
    question: str
    claim: str
    """The fact as a statement, with `BLANK` for the answer. Both continue a sentence and have no end mark."""
    answer: Pick | Amount
    operation: str
    """What gives the answer from the evidence, in its order."""
    evidence: tuple[Spot | Cited, ...]

    @cached_property
    def cited(self) -> tuple[Cited, ...]:
        return tuple(one.cited if isinstance(one, Spot) else one for one in self.evidence)

    def as_evidence(self) -> Evidence:
        return Evidence(
            self.operation,
            points=tuple(one for one in self.cited if isinstance(one, EvidencePoint)),
            edges=tuple(one for one in self.cited if isinstance(one, Edge)),
            nodes=tuple(one for one in self.cited if isinstance(one, EvidenceNode)),
        )
