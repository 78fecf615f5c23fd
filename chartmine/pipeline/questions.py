"""The questions stage: readings to questions with computed keys."""

from collections.abc import Mapping, Sequence

from chartmine.pipeline.job import Job, Outcome, Tools
from chartmine.settings import Settings
from qa_generation import ask
from storage.records.failures import Abstention, Refusal
from storage.records.figures import Figure, Graphic
from storage.records.reading import Reading


def _ask(
    figure: Figure, graphics: Sequence[Graphic], readings: Mapping[str, Reading], settings: Settings
) -> Outcome:
    asked = ask(figure, graphics, readings, seed=settings.seed, limit=settings.questions_per_figure)
    return Outcome((*asked.questions, *asked.abstentions))


def run(job: Job, tools: Tools) -> Outcome:
    sure = {row.graphic_id: row.reading for row in job.readings if row.kind}

    def one(figure: Figure) -> Outcome:
        graphics = job.graphics_of(figure)
        read = [graphic for graphic in graphics if graphic.graphic_id in sure]
        # The paper's readers see something on these that neither the image nor the reading has.
        overlaid = [
            Abstention(g.paper_id, g.figure_id, g.graphic_id, job.stage, "overlaid")
            for g in read
            if g.overlaid
        ]
        readings = {graphic.graphic_id: sure[graphic.graphic_id] for graphic in read if not graphic.overlaid}
        try:
            asked = (
                tools.workers.call(_ask, figure, graphics, readings, tools.settings)
                if readings
                else Outcome()
            )
        except Refusal as refusal:
            asked = Outcome((job.failure(refusal.problem, figure.figure_id),))
        return Outcome((*asked.records, *overlaid))

    return Outcome.join(tools.workers.map(one, job.figures))
