"""One figure's twins: for each kind choose the edit, make it, and key its questions."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial

from msgspec import Struct
from msgspec.structs import replace

from chartmine.pipeline.twins.pairing import EFFECTS, SPARE_MIXES, Pair, bearing, pairs_for, spare_questions
from chartmine.pipeline.twins.subject import Subject
from chartmine.pipeline.twins.traces import names_remain, words_in_the_way
from extractors.editing import Declined, Edited, Editor, intended
from extractors.render.repaint import Replacement, repaint
from storage.files import Blobs
from storage.records.ids import content_id
from storage.records.questions import UNDETERMINED, Question, question_id_of
from storage.records.variants import Edit, Variant

# Edits of one kind whose effect is worked out, for the figure's questions and again for new ones.
_EDITS_WEIGHED = 5
# Edits of one kind that are made and read back, each of which costs about as much as reading the figure.
_EDITS_MADE = 4


class Twin(Struct, frozen=True):
    variant: Variant
    questions: tuple[Question, ...]
    """Its own, and then those that were newly asked of the authors' figure to pair with them."""


class NoTwin(Struct, frozen=True):
    reason: str
    message: str


_NO_EFFECT = NoTwin("no_safe_pair", "No question has a safe key on the twin that shows the edit's effect.")
_WORDS = NoTwin("words_in_the_way", "A subcaption or a series' name says how a series looks.")
_NAMES = NoTwin("names_remain", "Without the legend, the image may still say which series is which.")
_REPAINT = NoTwin("not_repainted", "The graphic could not be drawn again as the figure's image shows it.")


class _Maker:
    def __init__(self, subject: Subject, blobs: Blobs) -> None:
        self._subject, self._blobs = subject, blobs
        self._spare = cache(partial(spare_questions, subject))

    @cached_property
    def _pdfs(self) -> list[bytes]:
        return [self._blobs.get(one.vector_path) for one in self._subject.vectors if one.vector_path]

    @cached_property
    def _editor(self) -> Editor:
        views = (one.view for one in self._subject.vectors if one.view)
        return Editor(list(zip(self._pdfs, views, strict=True)))

    def _pools(self, edit: Edit) -> Iterator[Sequence[Question]]:
        yield [question for question in self._subject.questions if question.answerable]
        if EFFECTS[edit.kind] != "keeps":
            yield from map(self._spare, range(len(SPARE_MIXES)))

    def first_of(self, edits: Sequence[Edit]) -> Twin | NoTwin:
        subject, refusals = self._subject, dict[Edit, NoTwin]()
        if not (edits := [edit for edit in edits if not words_in_the_way(subject, edit)]):
            return _WORDS
        # An axis suits few of the factors, and the others are declined before anything is drawn.
        weighed, most = (len(edits),) * 2 if edits[0].kind == "rescale" else (_EDITS_WEIGHED, _EDITS_MADE)
        for pool in self._pools(edits[0]):
            promise = {
                edit: sum(bearing(edit, one) for one in pool) for edit in edits if edit not in refusals
            }
            for edit in sorted(promise, key=lambda edit: -promise[edit])[:weighed]:
                if pairs := pairs_for(subject, edit, intended(subject.readings, edit), pool):
                    made = self._make(edit, [pair.original for pair in pairs])
                    if isinstance(made, Twin):
                        return made
                    refusals[edit] = made
                if len(refusals) == min(most, len(edits)):
                    return next(iter(refusals.values()))
        return next(iter(refusals.values()), _NO_EFFECT)

    def _make(self, edit: Edit, questions: Sequence[Question]) -> Twin | NoTwin:
        subject, edited = self._subject, self._editor.apply(edit)
        if isinstance(edited, Declined):
            return NoTwin(edited.cause, edited.message)
        if edit.kind == "legend_removal" and names_remain(subject, edited, self._pdfs):
            return _NAMES
        # Keys come from what the edited figure reads as, and never from what it was meant to.
        if not (pairs := pairs_for(subject, edit, edited.readings, questions)):
            return _NO_EFFECT
        if (image_path := self._image(edited)) is None:
            return _REPAINT
        return _twin(subject, edit, edited, image_path, pairs)

    def _image(self, edited: Edited) -> str | None:
        replacements = [
            Replacement(one.box, one.view, self._blobs.get(one.image_path), old, new)
            for one, old, new in zip(self._subject.vectors, self._pdfs, edited.pdfs, strict=True)
            if new and one.box and one.view and one.image_path
        ]
        assert self._subject.figure.image_path
        image = repaint(self._blobs.get(self._subject.figure.image_path), replacements)
        return self._blobs.put(image.data, image.suffix) if image else None


def _twin(subject: Subject, edit: Edit, edited: Edited, image_path: str, pairs: Sequence[Pair]) -> Twin:
    figure, readings = subject.figure, subject.sure(edited.readings)
    evidence = pairs[0].original.evidence
    assert evidence
    cited = evidence.points or evidence.nodes
    variant = Variant(
        variant_id=content_id(figure.figure_id, edit),
        figure_id=figure.figure_id,
        paper_id=figure.paper_id,
        edit=edit.kind,
        effect=EFFECTS[edit.kind],
        image_path=image_path,
        reading=readings[cited[0].graphic_id if cited else next(iter(readings))],
        readings=readings,
        detail=edit,
    )
    twins = (
        replace(
            original,
            question_id=question_id_of(
                figure.figure_id, original.question, original.options, key.answer, edit=edit
            ),
            variant_id=variant.variant_id,
            image_path=image_path,
            answer=key.answer,
            tolerance=key.tolerance,
            answerable=key.answer != UNDETERMINED,
            evidence=key.evidence,
        )
        for original, key in ((pair.original, pair.key) for pair in pairs)
    )
    return Twin(
        variant, (*twins, *(pair.original for pair in pairs if pair.original not in subject.questions))
    )


def make_twins(subject: Subject, kinds: Sequence[Sequence[Edit]], blobs: Blobs) -> list[Twin | NoTwin]:
    """For each list of edits of one kind, the first that works. Otherwise why the most promising one did not."""
    maker = _Maker(subject, blobs)
    return [maker.first_of(edits) for edits in kinds]
