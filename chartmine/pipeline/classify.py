"""The classify stage: each rendered graphic gets its kind and chart types."""

from pathlib import Path

from chartmine.errors import UsageError
from chartmine.pipeline.job import MODEL, Job, Outcome, Tools
from chartmine.settings import Settings
from classifiers.download import fetch_encoder
from classifiers.head import BadHead, Head, classify, load_head
from storage.files import Blobs
from storage.records.failures import Refusal
from storage.records.figures import Classification, Graphic


def chosen_head(settings: Settings) -> Head:
    try:
        return load_head(settings.head)
    except BadHead as error:
        raise UsageError(str(error)) from error


def _classify(graphic: Graphic, caption: str, encoder: Path, head: Head, blobs: Blobs) -> Classification:
    seen = classify(blobs.get(str(graphic.image_path)), encoder, head, caption)
    return Classification(
        graphic.graphic_id, seen.kind, seen.confidence, seen.chart_types, seen.unsure, seen.runner_up
    )


def run(job: Job, tools: Tools) -> Outcome:
    rendered = [graphic for graphic in job.graphics if graphic.image_path]
    if not rendered:
        return Outcome()
    head, figures = chosen_head(tools.settings), {figure.figure_id: figure for figure in job.figures}
    try:
        encoder = fetch_encoder()
    except Refusal as refusal:
        return Outcome((job.failure(refusal.problem),), failed=True, waiting_for=(MODEL,))

    def one(graphic: Graphic) -> Outcome:
        caption = graphic.words(figures[graphic.figure_id])
        try:
            return Outcome((tools.workers.call(_classify, graphic, caption, encoder, head, tools.blobs),))
        except Refusal as refusal:
            return Outcome((job.failure(refusal.problem, graphic.figure_id, about=graphic.file),))

    return Outcome.join(tools.workers.map(one, rendered))
