"""One response against one key."""

from functools import lru_cache

from msgspec import Struct, structs

from chartmine.evaluation.scoring.metrics import overlaps, relative_error
from chartmine.evaluation.scoring.mistakes import ErrorClass, error_class
from qa_generation.answers import (
    Choice,
    Key,
    Number,
    Parsed,
    Range,
    Text,
    Undetermined,
    matches,
    parse,
    quantity,
)
from qa_generation.answers.names import trend
from qa_generation.answers.passages import only_undetermined

FULL_MARKS = 5
# Points from which a graded answer counts as right: the rubric gives fewer to one that misses part of the key.
PASS_MARK = 4


class Score(Struct, frozen=True, kw_only=True):
    parsed: Parsed | None
    correct: bool | None
    """None: only a judge can say, and none has."""
    abstained: bool = False
    """It says that the question cannot be answered, in its own words or by choosing that option."""
    error: ErrorClass | None = None
    points: float | None = None
    """Of 5, for an open answer that is scored."""
    judge: str | None = None
    """Who gave the points, if no rule did."""
    relative_error: float | None = None
    percent_overlap: float | None = None
    jaccard: float | None = None
    dice: float | None = None
    overlap: float | None = None

    @property
    def unparsed(self) -> bool:
        """The response gives no answer, or several. It counts as wrong."""
        return self.parsed is None

    @property
    def position(self) -> int | None:
        """Of the chosen option among the key's, from 0."""
        return self.parsed.index if isinstance(self.parsed, Choice) else None

    def graded(self, points: float, judge: str) -> "Score":
        return structs.replace(self, correct=points >= PASS_MARK, points=points, judge=judge)


def _needs_judge(parsed: Parsed | None, key: Key) -> bool:
    if not isinstance(parsed, Text) or key.computed or only_undetermined(key.answer):
        return False
    return trend(key.answer) is None or trend(parsed.text) is None


def _nearness(parsed: Parsed | None, key: Key) -> dict[str, float | None]:
    wanted = quantity(key.answer) if isinstance(parsed, Number | Range) else None
    if isinstance(parsed, Number) and isinstance(wanted, Number):
        return {"relative_error": relative_error(parsed.value, wanted.value)}
    if isinstance(parsed, Range) and isinstance(wanted, Range):
        return structs.asdict(overlaps(parsed, wanted))
    return {}


# Rotations, repeats and models give the same short response to the same key again and again.
@lru_cache(maxsize=4096)
def score(response: str | None, key: Key) -> Score:
    """By rule alone. `Grades.score` adds what judges and people have said."""
    response = response or ""
    parsed = parse(response, key)
    right = matches(parsed, key)
    if not right and _needs_judge(parsed, key):
        return Score(parsed=parsed, correct=None)
    found = Score(
        parsed=parsed,
        correct=right,
        abstained=isinstance(parsed, Undetermined)
        or (isinstance(parsed, Choice) and only_undetermined(key.options[parsed.index])),
        error=None if right else error_class(response, parsed, key),
        points=float(FULL_MARKS * right) if key.format == "open" else None,
    )
    return structs.replace(found, **_nearness(parsed, key))


def may_need_judge(key: Key) -> bool:
    return score("other words", key).correct is None
