"""Questions, their keys, and the evidence that the keys rest on."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from storage.records.geometry import PixelBox
from storage.records.ids import content_id
from storage.records.reading import Edge, Position

Format = Literal["choice", "true_false", "open"]
Skill = Literal["perception", "reasoning"]
Category = Literal[
    "information_extraction",
    "enumeration",
    "pattern_recognition",
    "counting",
    "compositional_reasoning",
    "scientific_reasoning",
    "structure",
    "data_flow",
    "module_function",
]
"""SCI-CQA's: six for data charts, and the last three for flowcharts."""
Task = Literal[
    "retrieve_value",
    "find_extremum",
    "determine_range",
    "find_trend",
    "make_comparisons",
    "find_anomalies",
    "find_clusters",
    "identify_hierarchy",
    "follow_flow",
]
"""The eight of the visualization literacy test, and one for the arrows of a flowchart."""

UNDETERMINED = "Cannot be determined"
"""The key of an unanswerable question, in every format."""


class EvidencePoint(Struct, frozen=True):
    graphic_id: str
    panel: int
    """Index into the reading's panels."""
    series: str | None
    x: Position
    """The point's position and value, as in the reading."""
    y: float
    box: PixelBox
    """In pixels of the question's image."""


class EvidenceNode(Struct, frozen=True):
    """A box or a group of a flowchart."""

    graphic_id: str
    id: str
    text: str | None
    box: PixelBox
    """In pixels of the question's image."""


class Evidence(Struct, frozen=True):
    operation: str
    points: tuple[EvidencePoint, ...] = ()
    edges: tuple[Edge, ...] = ()
    nodes: tuple[EvidenceNode, ...] = ()


class Check(Struct, frozen=True):
    name: str
    passed: bool | None
    """None: the check does not apply to this question."""
    detail: str | None = None


class Question(Struct, frozen=True, kw_only=True):
    question_id: str
    figure_id: str
    paper_id: str
    variant_id: str | None = None
    image_path: str
    format: Format
    needs: Literal["image", "image_and_text"] = "image"
    skill: Skill
    category: Category
    task: Task | None = None
    steps: int | None = None
    """For a computed question, how many things must be found or worked out one after another."""
    template: str | None
    question: str
    options: tuple[str, ...] = ()
    answer: str
    tolerance: float | None = None
    """How far, in the answer's own unit, a numeric answer may be from the key."""
    answerable: bool = True
    origin: str = "computed"
    evidence: Evidence | None = None
    checks: tuple[Check, ...] = ()
    family_id: str


def question_id_of(
    figure_id: str, text: str, options: Sequence[str], key: str, *, edit: object = None
) -> str:
    """No stage version or rendered byte goes in, so that reviews outlive upgrades.

    `edit` is what was done to the figure of a twin, as a JSON-like value or a record.
    """
    return content_id(figure_id, edit, text, options, key)


class RejectedQuestion(Question, frozen=True, kw_only=True):
    """A model-written question that failed a check. Its table is its own, so it is never asked by mistake."""

    cause: str
