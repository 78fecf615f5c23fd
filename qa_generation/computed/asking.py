"""All the questions of one figure."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from qa_generation.computed.decoys import Vocabulary, foreign_to, with_decoy
from qa_generation.computed.facts import Fact
from qa_generation.computed.families import Declined, Template, Topic
from qa_generation.computed.formats import (
    FORMATS,
    OPTIONS,
    Mix,
    Plan,
    Wording,
    draw_formats,
    draw_plan,
    word,
)
from qa_generation.computed.quotas import in_turns
from qa_generation.computed.templates import FAMILIES
from qa_generation.computed.view import Part, Scene, scene_of
from storage.records.failures import Abstention
from storage.records.figures import Figure, Graphic
from storage.records.ids import content_id
from storage.records.questions import UNDETERMINED, Format, Question, question_id_of
from storage.records.reading import Reading

# Random attempts that a template gets at finding a fact which fits the planned format.
_ATTEMPTS = 40
# How often each template is used on one topic, at most.
_ROUNDS = 4
# One-step templates find a fact more often than the others, so their turns come this many times later.
_ONE_STEP_DELAY = 2.0
_NO_NAMES = Vocabulary()


class Asked(Struct, frozen=True):
    questions: tuple[Question, ...]
    abstentions: tuple[Abstention, ...]


class _Sitting(Struct, frozen=True):
    """What all of a figure's questions share."""

    figure: Figure
    image_path: str
    scene: Scene
    foreign: Vocabulary
    seed: int
    mix: Mix
    limit: int


class _Draw(Struct, frozen=True):
    """One use of a template on a topic."""

    turn: int
    seed: str
    offer: tuple[str, int]
    """The template's name and the topic's number, which its other turns share."""
    template: Template[Any]
    topic: Topic[Any]


_Offer = tuple[Template[Any], Topic[Any], int]
"""A template with a topic, and the topic's number among those of its family on the same parts."""


def ask(
    figure: Figure,
    graphics: Sequence[Graphic],
    readings: Mapping[str, Reading],
    *,
    seed: int,
    limit: int,
    mix: Mix,
    vocabulary: Vocabulary = _NO_NAMES,
) -> Asked:
    """At most `limit` questions spread over the figure's panels, and a reason for each panel that has none.

    `graphics` is all of the figure's. `readings` is by graphic id, for those that may be asked about.
    `vocabulary` is that of the whole paper.
    """
    if limit < 0:
        raise ValueError(f"the limit on a figure's questions cannot be negative: {limit}")
    scene = scene_of(graphics if figure.image_path else (), readings)
    reasons = {
        part: "no_usable_series" if graphic_id in scene.readings else "no_image"
        for graphic_id, reading in readings.items()
        for part in _parts(graphic_id, reading)
    }
    offers, declined = _offers(scene)
    reasons |= {one.part: one.reason for one in reversed(declined)}
    foreign = foreign_to(scene, figure.caption, vocabulary)
    sitting = _Sitting(figure, figure.image_path or "", scene, foreign, seed, mix, limit)
    streams = []
    for parts in sorted(offers, key=lambda parts: content_id(seed, figure.figure_id, parts)):
        stream = _questions(sitting, offers[parts])
        first = next(stream, None)
        if first:
            streams.append(chain([first], stream))
        if len(parts) == 1:
            reasons[parts[0]] = "question_limit" if first else "no_clear_fact"
    chosen = list(islice(in_turns(streams), limit))
    asked_about = {part for _, parts in chosen for part in parts}
    abstentions = (
        Abstention(figure.paper_id, figure.figure_id, graphic_id, "questions", reason, _said(index))
        for (graphic_id, index), reason in reasons.items()
        if (graphic_id, index) not in asked_about
    )
    return Asked(tuple(question for question, _ in chosen), tuple(abstentions))


def _parts(graphic_id: str, reading: Reading) -> list[Part]:
    indexes = [*range(len(reading.panels)), *([None] if reading.graph else [])]
    return [(graphic_id, index) for index in indexes]


def _said(index: int | None) -> str:
    return "graph" if index is None else f"panel {index}"


def _offers(scene: Scene) -> tuple[dict[tuple[Part, ...], list[_Offer]], list[Declined]]:
    offers: dict[tuple[Part, ...], list[_Offer]] = defaultdict(list)
    declined = []
    for family in FAMILIES:
        numbers: dict[tuple[Part, ...], int] = defaultdict(int)
        for topic in family.topics(scene):
            if isinstance(topic, Declined):
                declined.append(topic)
                continue
            offers[topic.parts] += [(template, topic, numbers[topic.parts]) for template in family.templates]
            numbers[topic.parts] += 1
    return offers, declined


def _questions(sitting: _Sitting, offers: Sequence[_Offer]) -> Iterator[tuple[Question, tuple[Part, ...]]]:
    """The formats are drawn first, and each goes to the next template that can take it, which keeps the mix."""
    parts = offers[0][1].parts
    seed = content_id(sitting.seed, sitting.figure.figure_id, parts)
    draws = sorted(
        (
            _Draw(
                turn, content_id(seed, template.name, number, turn), (template.name, number), template, topic
            )
            for turn in range(_ROUNDS)
            for template, topic, number in offers
        ),
        key=_due,
    )
    untried = {form: iter(draws) for form in FORMATS}
    used: set[object] = set()
    for form in draw_formats(sitting.mix, sitting.limit, Random(seed)):
        fresh = (draw for draw in untried[form] if used.isdisjoint((draw.seed, draw.offer)))
        if question := next(filter(None, (_drawn(sitting, draw, form, used) for draw in fresh)), None):
            yield question, parts


def _due(draw: _Draw) -> float:
    return (draw.turn + Random(draw.seed).random()) * (_ONE_STEP_DELAY if draw.template.steps == 1 else 1)


def _gist(template: Template[Any], fact: Fact) -> set[object]:
    """What makes a later question a repeat. One arrow is one fact, from whichever end it is asked about."""
    arrows = fact.as_evidence().edges
    return {fact.question, (template.name, frozenset(fact.cited)), *(arrows if len(arrows) == 1 else ())}


def _drawn(sitting: _Sitting, draw: _Draw, form: Format, used: set[object]) -> Question | None:
    """Adds to `used` a spent draw with what later ones must not repeat, or an offer that gives no fact."""
    rng, template, barren = Random(draw.seed + form), draw.template, True
    plan = draw_plan(form, rng)
    for fact in filter(None, (template.state(draw.topic.view, rng) for _ in range(_ATTEMPTS))):
        gist, barren = _gist(template, fact), False
        if used.isdisjoint(gist) and (worded := _worded(sitting, fact, plan, draw.topic.place, rng)):
            used |= {draw.seed, *gist}
            return _question(sitting, template, plan, *worded)
    if barren:
        used.add(draw.offer)
    return None


def _worded(
    sitting: _Sitting, fact: Fact, plan: Plan, place: str, rng: Random
) -> tuple[Fact, Wording] | None:
    """Whether a question is unanswerable is drawn last, once it could be either, so nothing else can tell."""
    # That an arrow leads from a box which is not there is false, and not undetermined.
    foreign = replace(sitting.foreign, nodes=()) if plan.format == "true_false" else sitting.foreign
    decoyed = with_decoy(fact, sitting.scene, foreign, rng) if plan.doubtful else None
    plan, seed = replace(plan, doubtful=decoyed is not None), rng.random()
    wording = word(fact, plan, place, Random(seed))
    # A claim that is false of what does show would be false, and not undetermined.
    twin = decoyed and word(decoyed, replace(plan, truth=True), place, Random(seed))
    if decoyed and twin and wording and rng.randrange(OPTIONS) == 0:
        return decoyed, Wording(twin.text, UNDETERMINED, twin.options)
    return (fact, wording) if wording else None


def _question(
    sitting: _Sitting, template: Template[Any], plan: Plan, fact: Fact, wording: Wording
) -> Question:
    figure = sitting.figure
    question_id = question_id_of(figure.figure_id, wording.text, wording.options, wording.answer)
    return Question(
        question_id=question_id,
        figure_id=figure.figure_id,
        paper_id=figure.paper_id,
        image_path=sitting.image_path,
        format=plan.format,
        skill=template.skill,
        category=template.category,
        task=template.task,
        steps=template.steps,
        template=template.name,
        question=wording.text,
        options=wording.options,
        answer=wording.answer,
        tolerance=wording.tolerance,
        answerable=wording.answer != UNDETERMINED,
        evidence=fact.as_evidence(),
        family_id=question_id,
    )
