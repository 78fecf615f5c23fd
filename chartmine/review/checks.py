"""Known-wrong keys, which show whether a reviewer looks."""

import random
import re
from decimal import Decimal

from msgspec.structs import replace

from chartmine.review.records import Task
from storage.records.questions import UNDETERMINED, Question

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
# A wrong number is this many tolerances off: plainly wrong to one who looks, and plausible to one who does not.
_TOLERANCES_OFF = (4, 8)


def _wrong_number(question: Question, lots: random.Random) -> str:
    key = Decimal(question.answer)
    last_digit = Decimal(1).scaleb(int(key.as_tuple().exponent))
    off = Decimal((question.tolerance or 0) * lots.uniform(*_TOLERANCES_OFF))
    off = max(off, last_digit * lots.randint(1, 2))
    # A change of sign would give it away.
    wrong = key + off * lots.choice((1, -1)) if off < abs(key) else key + off.copy_sign(key)
    return f"{wrong:.{len(question.answer.partition('.')[2])}f}"


def wrong_key(question: Question) -> str | None:
    """Always the same for a question. None unless its key is computed and a key of the same form is surely wrong."""
    if question.origin != "computed" or not question.answerable:
        return None
    lots = random.Random(question.question_id)
    if question.format == "true_false":
        return str(question.answer != "True")
    if question.format == "choice":
        others = [option for option in question.options if option not in (question.answer, UNDETERMINED)]
        return lots.choice(others) if others else None
    return _wrong_number(question, lots) if _NUMBER.fullmatch(question.answer) else None


def as_check(task: Task) -> Task | None:
    if task.question is None or (key := wrong_key(task.question)) is None:
        return None
    return replace(task, question=replace(task.question, answer=key), purpose="check")
