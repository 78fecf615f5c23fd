"""All the questions of one figure."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from random import Random

from msgspec import Struct

from qa_generation.computed.facts import Fact, Template
from qa_generation.computed.formats import Wording, draw_plan, word
from qa_generation.computed.templates import TEMPLATES
from qa_generation.computed.view import Plot, Spot, Unaskable, name_panels, plots_of
from qa_generation.computed.view.rulers import Frame
from storage.records.failures import Abstention
from storage.records.figures import Figure, Graphic
from storage.records.geometry import PixelBox
from storage.records.ids import content_id
from storage.records.questions import Evidence, EvidencePoint, Format, Question
from storage.records.reading import Reading

# Random attempts that a template gets at finding a fact which fits the planned format.
_ATTEMPTS = 40
# How often each template is used on one plot, at most.
_ROUNDS = 2


class Asked(Struct, frozen=True):
    questions: tuple[Question, ...]
    abstentions: tuple[Abstention, ...]


class _Subject(Struct, frozen=True):
    """A panel that questions can name."""

    figure: Figure
    image_path: str
    graphic_id: str
    graphic_box: PixelBox
    index: int
    name: str
    plots: tuple[Plot, ...]


def ask(
    figure: Figure,
    graphics: Sequence[Graphic],
    readings: Mapping[str, Reading],
    *,
    seed: int = 0,
    limit: int = 12,
) -> Asked:
    """At most `limit` questions spread over the figure's panels, and a reason for each panel that has none.

    `graphics` is all of the figure's. `readings` is by graphic id, for those that may be asked about.
    """
    if limit < 0:
        raise ValueError(f"the limit on a figure's questions cannot be negative: {limit}")
    names = name_panels(graphics, readings)
    streams: dict[tuple[str, int], Iterator[Question]] = {}
    reasons: dict[tuple[str, int], str] = {}
    for graphic in graphics:
        reading = readings.get(graphic.graphic_id)
        for index in range(len(reading.panels) if reading else 0):
            key = (graphic.graphic_id, index)
            try:
                subject = _subject(figure, graphic, readings[graphic.graphic_id], index, names.get(key))
                streams[key] = _questions(subject, seed)
            except Unaskable as refusal:
                reasons[key] = str(refusal)
    firsts = {key: next(stream, None) for key, stream in streams.items()}
    order = sorted(streams, key=lambda key: content_id(seed, figure.figure_id, key))
    turns = zip_longest(*(_resumed(firsts[key], streams[key]) for key in order))
    questions = tuple(islice((question for turn in turns for question in turn if question), limit))
    for key, first in firsts.items():
        if first not in questions:
            reasons[key] = "question_limit" if first else "no_clear_fact"
    abstentions = tuple(
        Abstention(figure.paper_id, figure.figure_id, graphic_id, "questions", reason, f"panel {index}")
        for (graphic_id, index), reason in sorted(reasons.items())
    )
    return Asked(questions, abstentions)


def _resumed(first: Question | None, rest: Iterator[Question]) -> Iterator[Question | None]:
    yield first
    yield from rest


def _subject(figure: Figure, graphic: Graphic, reading: Reading, index: int, name: str | None) -> _Subject:
    if figure.image_path is None or graphic.box is None or reading.size is None:
        raise Unaskable("no_image")
    plots = plots_of(reading.panels[index], Frame(graphic.box, reading.size))
    if name is None:
        raise Unaskable("panel_not_named")
    return _Subject(figure, figure.image_path, graphic.graphic_id, graphic.box, index, name, tuple(plots))


def _questions(subject: _Subject, seed: int) -> Iterator[Question]:
    """Each draw has a seed of its own, so adding a template leaves the others' questions as they were."""
    panel = (seed, subject.figure.figure_id, subject.graphic_id, subject.index)
    draws = [
        (turn, content_id(panel, template.name, number, turn), template, plot)
        for turn in range(_ROUNDS)
        for template in TEMPLATES
        for number, plot in enumerate(subject.plots)
    ]
    # A question repeats another if it has the same words, or the same template and spots.
    used: set[object] = set()
    for _, draw, template, plot in sorted(draws, key=lambda draw: draw[:2]):
        rng = Random(draw)
        plan = draw_plan(rng)
        for _ in range(_ATTEMPTS):
            fact = template.state(plot, rng)
            if fact is None:
                continue
            gist = {fact.question, (template.name, frozenset(fact.spots))}
            if used.isdisjoint(gist) and (wording := word(fact, plan, subject.name, rng)):
                used |= gist
                yield _question(subject, template, fact, plan.format, wording)
                break


def _question(subject: _Subject, template: Template, fact: Fact, form: Format, wording: Wording) -> Question:
    figure = subject.figure
    question_id = content_id(figure.figure_id, None, wording.text, wording.options, wording.answer)
    return Question(
        question_id=question_id,
        figure_id=figure.figure_id,
        paper_id=figure.paper_id,
        image_path=subject.image_path,
        format=form,
        skill=template.skill,
        category=template.category,
        template=template.name,
        question=wording.text,
        options=wording.options,
        answer=wording.answer,
        tolerance=wording.tolerance,
        evidence=Evidence(fact.operation, tuple(_evidence(subject, spot) for spot in fact.spots)),
        family_id=question_id,
    )


def _evidence(subject: _Subject, spot: Spot) -> EvidencePoint:
    bounds = subject.graphic_box
    left, top, right, bottom = (
        min(max(round(edge), bounds[side % 2]), bounds[2 + side % 2]) for side, edge in enumerate(spot.box)
    )
    box = (left, top, right, bottom)
    return EvidencePoint(
        subject.graphic_id, subject.index, spot.trace.series.name, spot.position, spot.value, box
    )
