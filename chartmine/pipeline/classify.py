"""The classify stage: each rendered graphic gets its kind."""

from pathlib import Path

from chartmine.pipeline.job import MODEL, Job, Outcome, Tools
from classifiers.download import fetch_encoder
from classifiers.head import classify
from storage.files import Blobs
from storage.records.failures import Refusal
from storage.records.figures import Classification, Graphic


def _classify(graphic_id: str, image_path: str, encoder: Path, blobs: Blobs) -> Classification:
    verdict = classify(blobs.get(image_path), encoder)
    return Classification(graphic_id, verdict.kind, verdict.confidence)


def run(job: Job, tools: Tools) -> Outcome:
    rendered = [graphic for graphic in job.graphics if graphic.image_path]
    if not rendered:
        return Outcome()
    try:
        encoder = fetch_encoder()
    except Refusal as refusal:
        return Outcome((job.failure(refusal.problem),), failed=True, waiting_for=(MODEL,))

    def one(graphic: Graphic) -> Outcome:
        try:
            return Outcome(
                (tools.workers.call(_classify, graphic.graphic_id, graphic.image_path, encoder, tools.blobs),)
            )
        except Refusal as refusal:
            return Outcome((job.failure(refusal.problem, graphic.figure_id, about=graphic.file),))

    return Outcome.join(tools.workers.map(one, rendered))
