"""Each sort of item, with its key worked out from the chart's marks."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from msgspec import structs

from chartmine.literacy.dice import TRENDS, Dice
from chartmine.literacy.records import Ask, Mark


def _ask(text: str, options: Iterable[str], answer: str, marks: Iterable[Mark], tolerance: float = 0) -> Ask:
    offered = tuple(options)
    if offered.count(answer) != 1:
        raise RuntimeError(f"the data give {answer}, which is not one of {offered}: {text}")
    return Ask(text, offered, answer, tuple(marks), tolerance)


def number(
    text: str, options: Iterable[float], value: float, marks: Iterable[Mark], tolerance: float, unit: str = ""
) -> Ask:
    return _ask(text, (f"{option:g}{unit}" for option in options), f"{value:g}{unit}", marks, tolerance)


def value_of(text: str, options: Iterable[float], mark: Mark, tolerance: float, unit: str = "") -> Ask:
    return number(text, options, mark.y, [mark], tolerance, unit)


def extent(text: str, options: Iterable[tuple[float, float]], marks: Sequence[Mark], tolerance: float) -> Ask:
    ends = min(marks, key=lambda mark: mark.y), max(marks, key=lambda mark: mark.y)
    spans = (f"{low:g} to {high:g}" for low, high in options)
    return _ask(text, spans, f"{ends[0].y:g} to {ends[1].y:g}", ends, tolerance)


def named(text: str, options: Iterable[object], answer: object, marks: Iterable[Mark]) -> Ask:
    return _ask(text, map(str, options), str(answer), marks)


def extreme(text: str, options: Iterable[object], marks: Sequence[Mark], end: Callable[..., Mark]) -> Ask:
    """`end` is `min` or `max`."""
    return named(text, options, end(marks, key=lambda mark: mark.y).x, marks)


def trend(text: str, marks: Sequence[Mark]) -> Ask:
    (direction,) = {(after.y > before.y) - (after.y < before.y) for before, after in pairwise(marks)}
    return _ask(text, TRENDS, {1: "rising", -1: "falling", 0: "steady"}[direction], marks)


def claim(text: str, holds: bool, marks: Iterable[Mark]) -> Ask:
    return _ask(f"True or false: {text}", ("True", "False"), str(holds), marks)


def contest(
    dice: Dice,
    truth: bool,
    marks: Sequence[Mark],
    clear: Callable[[float, float], bool],
    words: Callable[[Mark, Mark], str],
    measure: Callable[[Mark], float] = lambda mark: mark.y,
) -> Ask:
    """A claim that one mark exceeds another. `clear` says whether a larger measure is plainly above a smaller."""
    pair = dice.random.choice([(a, b) for a in marks for b in marks if clear(measure(a), measure(b))])
    first, second = pair if truth else pair[::-1]
    return claim(words(first, second), measure(first) > measure(second), (first, second))


def by(margin: float) -> Callable[[float, float], bool]:
    return lambda larger, smaller: larger - smaller >= margin


def twice(larger: float, smaller: float) -> bool:
    """For areas and ratios, which the eye compares less well than lengths."""
    return larger >= 2 * smaller


def citing(ask: Ask, more: Iterable[Mark]) -> Ask:
    return structs.replace(ask, marks=(*ask.marks, *more))
