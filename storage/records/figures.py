"""Papers, their figures, and what the stages find out about each graphic."""

from datetime import date
from typing import Literal

from msgspec import Struct

from storage.records.geometry import PageView, PixelBox
from storage.records.reading import Reading

Kind = Literal["data_chart", "flowchart", "visual_result", "other"]
ASKED_KINDS = ("data_chart", "flowchart")
"""The kinds that get questions."""
ChartType = Literal[
    "line", "scatter", "bubble", "bar", "stacked_bar", "percent_stacked_bar", "histogram", "area",
    "stacked_area", "box", "violin", "density", "pie", "heatmap", "correlation_matrix", "contour", "3d",
    "radar", "forest", "gantt", "pareto", "treemap", "choropleth",
]  # fmt: skip


class Paper(Struct, frozen=True):
    paper_id: str
    source_sha256: str
    version: int | None = None
    title: str | None = None
    authors: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    submitted: date | None = None
    venue: str | None = None
    year: int | None = None
    license: str | None = None
    main_file: str | None = None
    generated: bool = False
    """Its charts were made up as a test. Beside real papers, selections and exports pass it over unless named."""


class Figure(Struct, frozen=True):
    figure_id: str
    paper_id: str
    position: int
    """Its place among the paper's figures, from 1."""
    number: str
    labels: tuple[str, ...]
    files: tuple[str, ...]
    caption: str
    context: tuple[str, ...]
    image_path: str | None


class Graphic(Struct, frozen=True):
    graphic_id: str
    figure_id: str
    paper_id: str
    position: int
    """Its place among the figure's graphics, from 1."""
    file: str | None
    subcaption: str | None = None
    box: PixelBox | None = None
    """Its place in the figure's image. None if it was not rendered."""
    image_path: str | None = None
    vector_path: str | None = None
    """The PDF that it was rendered from, so that later stages never need the paper's source."""
    view: PageView | None = None
    """The part of that PDF which fills `box`."""
    overlaid: bool = False
    """Whether TeX draws over it something that the stored image lacks."""
    phash: str | None = None
    """A perceptual hash of 256 bits, in hex. The exact hash is in `image_path`."""

    def words(self, figure: Figure) -> str:
        """Its subcaption and its figure's caption."""
        return f"{self.subcaption or ''} {figure.caption}".strip()


class Classification(Struct, frozen=True):
    graphic_id: str
    kind: Kind
    confidence: float
    chart_types: tuple[str, ...] = ()
    unsure: bool = False
    runner_up: Kind | None = None


class Opinion(Struct, frozen=True):
    """A model's second round on an unsure graphic."""

    graphic_id: str
    model: str
    kind: Kind
    chart_types: tuple[str, ...]
    settles: bool
    """False: the classifier's kind stands, and the graphic stays unsure."""


class GraphicReading(Struct, frozen=True):
    graphic_id: str
    reading: Reading
    kind: Kind | None = None
    """Set when the reading is sure enough to overrule the classifier."""
    chart_types: tuple[str, ...] = ()
    open_types: tuple[str, ...] = ()
    """Further chart types that the reading does not rule out, and that the picture may add."""
    partial: bool = False
    """Whether that is the reading's status. The review queue asks it of all, and readings are most of a lake."""
