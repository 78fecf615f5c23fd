"""What the annotator and the scorer are taught: prompts, each with the reply that is wanted."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from chartmine.errors import UsageError
from chartmine.evaluation.judging.scorer import score_line, scoring_task
from chartmine.evaluation.scoring import FULL_MARKS
from chartmine.training.made_answers import made_answers
from chartmine.training.plan import Plan
from chartmine.training.pool import Pool
from qa_generation.answers.markup import spoken
from qa_generation.answers.putting import put
from qa_generation.written.plain import answer_line, as_plain, writing_task
from storage.files import Location
from storage.records.ids import content_id
from storage.records.questions import Question
from storage.versions import QuestionRow

_PAPERS_SEED = 45_000
"""The questions that SCI-CQA began with."""
_LONGEST_RESPONSE = 4000  # characters

Source = Literal["computed", "written", "pseudo_label", "made_answer", "judgement", "review"]


class Example(Struct, frozen=True, kw_only=True):
    source: Source
    paper_id: str
    figure_id: str
    question_id: str
    image_path: str | None
    prompt: str
    reply: str


def _example(
    source: Source, question: Question, prompt: str, reply: str, *, pictured: bool = True
) -> Example:
    return Example(
        source=source,
        paper_id=question.paper_id,
        figure_id=question.figure_id,
        question_id=question.question_id,
        image_path=question.image_path if pictured else None,
        prompt=prompt,
        reply=reply,
    )


def lessons(
    source: Source, question: Question, kind: str, caption: str | None = None, context: tuple[str, ...] = ()
) -> Iterator[Example]:
    """The annotator learns to answer a question as an exam puts it, and to write it if it has an answer."""
    request = put(question, caption=caption, context=context)
    yield _example(source, question, f"{request.system}\n\n{request.text}", answer_line(question))
    if question.answerable:
        yield _example(
            source, question, writing_task(question.format, kind, caption, context), as_plain(question)
        )


def seed_rows(pool: Pool, plan: Plan) -> list[QuestionRow]:
    """Whole figures by lot, so that the others can stand as unlabelled."""

    def offered() -> Iterator[QuestionRow]:
        return (row for row in pool.rows() if row.origin == "computed" or not plan.computed_only)

    wanted = plan.seed_questions or min(_PAPERS_SEED, (sum(1 for _ in offered()) + 1) // 2)
    return heapq.nsmallest(
        wanted, offered(), key=lambda row: (content_id(plan.seed, row.figure_id), row.question_id)
    )


def annotator_examples(rows: Iterable[QuestionRow]) -> Iterator[Example]:
    for row in rows:
        words = (row.caption, row.context) if row.needs == "image_and_text" else (None, ())
        source: Source = "computed" if row.origin == "computed" else "written"
        yield from lessons(source, row.as_question(), row.kind or "data_chart", *words)


def scoring_prompt(question: Question, response: str, *, keyed: bool) -> str:
    return scoring_task(question.question, question.options, response, question.answer if keyed else None)


def _scored(source: Source, question: Question, response: str, points: float, *, keyed: bool) -> Example:
    prompt = scoring_prompt(question, response, keyed=keyed)
    return _example(source, question, prompt, score_line(points), pictured=not keyed)


def scorer_examples(pool: Pool, rows: Sequence[QuestionRow], plan: Plan) -> list[Example]:
    """What people and judges said comes first, since it is scarce. Made answers come in pairs, and fill the rest."""
    graded = [
        _scored("review", question, question.answer, FULL_MARKS * sound, keyed=False)
        for question, sound in pool.reviewed()
        if question.needs == "image"
    ]
    graded += [
        _scored("judgement", question, spoken(response), points, keyed=keyed)
        for question, response, points in pool.judged()
        for keyed in (True, False)
        if len(spoken(response)) <= _LONGEST_RESPONSE and (keyed or question.needs == "image")
    ]
    graded.sort(key=lambda example: content_id(plan.seed, example))
    made = [
        _scored("made_answer", one.question, response, points, keyed=bool(turn % 2))
        for turn, one in enumerate(made_answers(rows, plan.seed))
        for response, points in ((one.right, FULL_MARKS), (one.wrong, 0))
    ]
    return [*(() if plan.computed_only else graded), *made][: plan.scored_answers]


def still_allowed(pool: Pool, examples: Iterable[Example]) -> Iterator[Example]:
    """Splits and reviews may come after the examples are drawn. A review's own example teaches the fault."""
    for one in examples:
        if one.figure_id in pool.figures and (one.source == "review" or one.question_id not in pool.faulted):
            yield one


def tally(examples: Iterable[Example]) -> dict[str, int]:
    return dict(Counter(f"{example.source}_examples" for example in examples))


def keep(path: Path, examples: Iterable[Example]) -> None:
    Location(str(path.parent)).write(path.name, msgspec.json.Encoder().encode_lines(examples))


def kept(path: Path) -> list[Example]:
    try:
        return msgspec.json.Decoder(Example).decode_lines(path.read_bytes())
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} is lost or damaged: restore it, or pass another --name") from error
