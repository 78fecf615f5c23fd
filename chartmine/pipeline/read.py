"""The read stage: each figure's vector graphics to the data that they show."""

from collections.abc import Sequence

from msgspec import Struct

from chartmine.pipeline.job import Job, Outcome, Tools
from classifiers.from_reading import chart_types_of, kind_of, open_types_of
from extractors.reading import read_graphics
from storage.files import Blobs
from storage.records.failures import Abstention, Refusal
from storage.records.figures import Figure, Graphic, GraphicReading
from storage.records.reading import Reading

RASTER = Reading("abstained", "raster", detail="The graphic is made of pixels, so it holds no data to read.")


def _read(graphics: Sequence[Graphic], blobs: Blobs) -> list[Reading]:
    return read_graphics([(blobs.get(g.vector_path), g.view) for g in graphics if g.vector_path and g.view])


def _rows(job: Job, graphic: Graphic, reading: Reading) -> list[Struct]:
    rows: list[Struct] = [
        GraphicReading(
            graphic.graphic_id,
            reading,
            kind_of(reading),
            chart_types_of(reading),
            open_types_of(reading),
            partial=reading.status == "partial",
        )
    ]
    if reading.status == "abstained" and reading.reason:
        rows.append(
            Abstention(
                graphic.paper_id,
                graphic.figure_id,
                graphic.graphic_id,
                job.stage,
                reading.reason,
                reading.detail,
            )
        )
    return rows


def _read_together(job: Job, graphics: Sequence[Graphic], tools: Tools) -> list[Struct]:
    """If one graphic takes its worker down, the others are read each alone."""
    try:
        readings = tools.workers.call(_read, graphics, tools.blobs)
    except Refusal as refusal:
        if len(graphics) > 1:
            return [row for graphic in graphics for row in _read_together(job, [graphic], tools)]
        return [job.failure(refusal.problem, graphics[0].figure_id, about=graphics[0].file)]
    return [
        row
        for graphic, reading in zip(graphics, readings, strict=True)
        for row in _rows(job, graphic, reading)
    ]


def run(job: Job, tools: Tools) -> Outcome:
    def one(figure: Figure) -> Outcome:
        rendered = [graphic for graphic in job.graphics_of(figure) if graphic.image_path]
        vectors = [graphic for graphic in rendered if graphic.vector_path]
        rows = [row for graphic in rendered if not graphic.vector_path for row in _rows(job, graphic, RASTER)]
        return Outcome((*rows, *(_read_together(job, vectors, tools) if vectors else ())))

    return Outcome.join(tools.workers.map(one, job.figures))
