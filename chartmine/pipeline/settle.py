"""The settle stage: a second round, by the model, for unsure graphics that no reading settles."""

from msgspec import Struct

from chartmine.pipeline.job import Job, Outcome, Tools
from classifiers.second_round import opinion_in, request_for
from storage.records.failures import Problem


def run(job: Job, tools: Tools) -> Outcome:
    read = {row.graphic_id for row in job.readings if row.kind}
    unsure = {row.graphic_id: row for row in job.classifications if row.unsure and row.graphic_id not in read}
    asked = [
        (graphic, request_for(tools.blobs.get(graphic.image_path), figure.caption, graphic.subcaption))
        for figure in job.figures
        for graphic in job.graphics_of(figure)
        if graphic.graphic_id in unsure and graphic.image_path
    ]
    if not asked or not tools.settings.model:
        return Outcome()
    model = tools.models.open(tools.settings.model)
    rows: list[Struct] = []
    for (graphic, _), reply in zip(asked, model.ask([request for _, request in asked]), strict=True):
        row = (
            reply if isinstance(reply, Problem) else opinion_in(reply, unsure[graphic.graphic_id], model.name)
        )
        rows.append(
            job.failure(row, graphic.figure_id, about=graphic.file) if isinstance(row, Problem) else row
        )
    return Outcome(tuple(rows))
