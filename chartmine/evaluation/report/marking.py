"""An evaluation's answers, scored and gathered by question."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

from msgspec import Struct, structs

from chartmine.evaluation.report.estimates import Observation, Rate, rate
from chartmine.evaluation.report.records import Outcome
from chartmine.evaluation.running import Answered, Loaded
from chartmine.evaluation.scoring import FULL_MARKS, Grades, Score, score
from chartmine.evaluation.scoring.rules import may_need_judge
from chartmine.evaluation.scoring.tally import reading
from qa_generation.answers import Key
from storage.records.evaluations import Answer, Evaluation
from storage.versions import QuestionRow


def _credit(found: Score) -> float | None:
    if found.points is not None:
        return found.points / FULL_MARKS
    return None if found.correct is None else float(found.correct)


class Mark(Struct, frozen=True):
    answer: Answer
    key: Key
    score: Score
    full: Score
    """Against the question's own key. It differs from `score` only where text was withheld."""

    @property
    def credit(self) -> float | None:
        return _credit(self.score)

    @property
    def key_position(self) -> int | None:
        """None for a question with no options, and where the key is to abstain and no option says so."""
        return self.key.options.index(self.key.answer) if self.key.answer in self.key.options else None

    @property
    def outcome(self) -> Outcome:
        if self.score.correct is not False:
            return "right" if self.score.correct else "unscored"
        if self.answer.finish != "done":
            return "cut_off" if self.answer.finish == "truncated" else "refused"
        return "unparsed" if self.score.unparsed else "abstained" if self.score.abstained else "wrong"

    @property
    def read_as(self) -> str | None:
        read = reading(self.full.parsed, self.key)
        if read is None or isinstance(read, str):
            return read
        return " to ".join(f"{end:.12g}" for end in (read if isinstance(read, tuple) else (read,)))


class Marked(Struct, frozen=True, kw_only=True):
    """A question with at least one answer."""

    row: QuestionRow
    marks: tuple[Mark, ...]
    complete: bool
    """Every rotation and repeat is answered."""
    text_withheld: bool
    credit: float | None
    """The mean over its answers. None while it waits for a judge."""
    full_credit: float | None
    key: Key
    """What an answer that is no abstention is held against."""
    full_key: Key

    @property
    def chance(self) -> float:
        return _chance(self.key)


class Sitting(Struct, frozen=True):
    loaded: Loaded
    questions: list[Marked]

    @property
    def evaluation(self) -> Evaluation:
        return self.loaded.evaluation

    @property
    def unanswered(self) -> int:
        return len(self.loaded.missing)

    @property
    def marks(self) -> list[Mark]:
        return [mark for one in self.questions for mark in one.marks]


def _must_abstain(one: Answered) -> bool:
    """Which of the two texts holds the answer is not known. With one of them shown, the full key is right too."""
    texts = {"caption": one.question.caption, "context": one.question.context}
    return one.lacks_text and not any(text and part not in one.withheld for part, text in texts.items())


def _mark(one: Answered, grades: Grades) -> Mark:
    key = one.key
    full = grades.score(one.question.question_id, one.answer.response, key)
    if not (_must_abstain(one) or (one.lacks_text and full.abstained)):
        return Mark(one.answer, key, full, full)
    return Mark(one.answer, key.unanswerable(), score(one.answer.response, key.unanswerable()), full)


def _chance(key: Key) -> float:
    """The credit for picking among the answers on offer at random."""
    offered = ("True", "False") if key.format == "true_false" else key.options
    return offered.count(key.answer) / len(offered) if offered else 0


def _mean(credits: Sequence[float | None]) -> float | None:
    known = [credit for credit in credits if credit is not None]
    return fmean(known) if len(known) == len(credits) else None


def _without_judged(questions: list[Marked], field: str, key_of: Callable[[Marked], Key]) -> list[Marked]:
    """While any answer waits for a judge, no question that may need one counts.

    A rule settles such a question only when the answer is word for word the key, or is no answer. To count just
    those would count the answers by how they turned out.
    """
    if all(getattr(one, field) is not None for one in questions):
        return questions
    return [
        structs.replace(one, **{field: None}) if may_need_judge(key_of(one)) else one for one in questions
    ]


def marked(loaded: Loaded, grades: Grades) -> Sitting:
    by_question: dict[str, list[Answered]] = defaultdict(list)
    for answered in loaded.answers:
        by_question[answered.question.question_id].append(answered)
    incomplete = {trial.question.question_id for trial in loaded.missing}
    questions = []
    for question_id, answers in by_question.items():
        marks, key = tuple(_mark(one, grades) for one in answers), answers[0].key
        questions.append(
            Marked(
                row=answers[0].question,
                marks=marks,
                complete=question_id not in incomplete,
                text_withheld=answers[0].lacks_text,
                credit=_mean([mark.credit for mark in marks]),
                full_credit=_mean([_credit(mark.full) for mark in marks]),
                key=key.unanswerable() if _must_abstain(answers[0]) else key,
                full_key=key,
            )
        )
    questions = _without_judged(questions, "credit", lambda one: one.key)
    return Sitting(loaded, _without_judged(questions, "full_credit", lambda one: one.full_key))


def mean_credit(questions: Iterable[Marked], *, full_key: bool = False) -> Rate:
    """Over the questions that have a score."""
    credits = [(one, one.full_credit if full_key else one.credit) for one in questions]
    scored = [(one, credit) for one, credit in credits if credit is not None]
    chances = [_chance(one.full_key) if full_key else one.chance for one, _ in scored]
    observations = (Observation(one.row.paper_id, credit) for one, credit in scored)
    return rate(observations, fmean(chances) if chances else None)


def mean_of(questions: Iterable[Marked], value: Callable[[Mark], float | None]) -> Rate:
    """Over the answers that have the value, averaged within each question first."""
    observations = []
    for one in questions:
        if values := [found for found in map(value, one.marks) if found is not None]:
            observations.append(Observation(one.row.paper_id, fmean(values)))
    return rate(observations)
