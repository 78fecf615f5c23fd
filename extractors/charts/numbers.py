"""The numbers that tick labels and axis multipliers spell."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import isfinite, log2, log10

from msgspec import Struct

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
_TIMES = r"[×x·⋅∙*]"
_TICK = re.compile(
    rf"(?P<sign>[-+]?)[$€£]?(?:(?:(?P<factor>{_DECIMAL}){_TIMES})?(?P<base>10|2)\^(?P<power>[-+]?{_DECIMAL})"
    rf"|(?P<plain>{_DECIMAL}(?:[eE][-+]?\d+)?))(?P<unit>%|°|\^[∘◦]|[×x]|[^\W\d_]{{1,3}})?"
)
_GROUPED = re.compile(r"[-+]?[$€£]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?\D*")
_SCIENTIFIC = rf"{_DECIMAL}(?:e[-+]?\d+)?"
_MULTIPLIER = re.compile(
    rf"(?:1e(?P<e>[-+]?\d+)|[^\d(]?10\^(?P<power>[-+]?\d+))?"
    rf"(?:(?P<shift>[-+]{_SCIENTIFIC})(?:{_TIMES}10\^(?P<shift_power>[-+]?\d+))?)?"
)
_MULTIPLIER_LIKE = re.compile(r".{0,12}(?:10\^|\de[-+]?\d).{0,16}")
_MAGNITUDES = {"k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "B": 1e9, "T": 1e12}
_BINARY = {"": 1, "B": 1} | {
    prefix + suffix: 1024**power
    for prefix, power in (("k", 1), ("K", 1), ("M", 2), ("G", 3), ("T", 4))
    for suffix in ("", "B", "iB")
}
_FRACTIONS = {"μ": 1e-6, "µ": 1e-6, "m": 1e-3, "n": 1e-9, "p": 1e-12, "f": 1e-15}
_UNIT = re.compile(
    r"[%°×xX]|\^[∘◦]|[mnuμµ]?s|sec|min|hr?s?|d|dBm?|[kKMGTP]i?[Bb]|[kMG]?Hz|[mk]?[WVJ]|[cmnkμµ]m|p[xpt]|bit|st|[nr]d|th|"
)
"""Suffixes that are known to leave a number as it is. Any other may be a factor."""


class Multiplier(Struct, frozen=True):
    """A tick's value is its label times `factor`, plus `shift`."""

    factor: float = 1.0
    shift: float = 0.0


class _Quantity(Struct, frozen=True):
    number: float
    unit: str


@lru_cache(maxsize=1024)
def _quantity(label: str) -> _Quantity | None:
    label = re.sub(r"(?<=\d) (?=\d{3}\b)|(?<!\d) | (?!\d)", "", label.replace("–", "-"))
    label = label.replace(",", "" if _GROUPED.fullmatch(label) else ".")
    match = _TICK.fullmatch(label)
    if not match:
        return None
    try:
        number = float(
            match["plain"] or float(match["factor"] or 1) * float(match["base"]) ** float(match["power"])
        )
    except OverflowError:
        return None
    return (
        _Quantity(-number if match["sign"] == "-" else number, match["unit"] or "")
        if isfinite(number)
        else None
    )


def is_number(label: str) -> bool:
    return _quantity(label) is not None


def tick_values(labels: Sequence[str]) -> list[float] | None:
    """None unless all are numbers in one unit. `50%` is 50 and `10k` is 10000."""
    quantities = [quantity for label in labels if (quantity := _quantity(label))]
    if len(quantities) < len(labels):
        return None
    units = {quantity.unit for quantity in quantities if quantity.number}
    if _are_binary_sizes(quantities):
        return [quantity.number * _BINARY[quantity.unit] for quantity in quantities]
    suffixes = units - {""}
    if suffixes <= _MAGNITUDES.keys() and (units & {"k", "K", "M"} or _are_prefixed(quantities)):
        return [quantity.number * _MAGNITUDES.get(quantity.unit, 1) for quantity in quantities]
    if suffixes <= _FRACTIONS.keys() and (units & {"μ", "µ"} or _are_prefixed(quantities)):
        return [float(f"{q.number * _FRACTIONS.get(q.unit, 1):.12g}") for q in quantities]
    plain = len(units) <= 1 and all(map(_UNIT.fullmatch, units))
    return [quantity.number for quantity in quantities] if plain else None


def _are_prefixed(quantities: Sequence[_Quantity]) -> bool:
    """A letter may be a unit, as G is for gauss. It is a prefix if it gives way to another, or if zero lacks it.

    Not so for m and B, which are metres, minutes, millions and bytes too often.
    """
    letters = {quantity.unit for quantity in quantities if quantity.number} - {""}
    return len(letters) > 1 or (_Quantity(0, "") in quantities and not letters & {"m", "B"})


def _are_binary_sizes(quantities: Sequence[_Quantity]) -> bool:
    """Powers of two that pass from one prefix to the next, as in `256, 512, 1K`, count in steps of 1024."""
    return (
        len(quantities) > 2
        and all(q.unit in _BINARY and q.number >= 1 and log2(q.number).is_integer() for q in quantities)
        and len({_BINARY[q.unit] for q in quantities}) > 1
    )


def with_decades(values: Sequence[float]) -> list[float] | None:
    """`5, 10, 2, 5, 100`: between the powers of ten, a log axis may print only the first digit."""
    powers = [value for value in values if value > 0 and log10(value).is_integer()]
    if not powers or not all(value in powers or value in range(2, 10) for value in values):
        return None
    decade, whole = powers[0] / 10, []
    for value in values:
        decade = value if value in powers else decade
        whole.append(value if value in powers else float(f"{value * decade:.15g}"))
    return whole


def parse_multiplier(text: str) -> Multiplier | None:
    match = _MULTIPLIER.fullmatch(text.replace(" ", "").replace("{", "").replace("}", ""))
    if not match or not match[0]:
        return None
    shift = float(match["shift"] or 0) * float(f"1e{match['shift_power'] or 0}")
    return Multiplier(float(f"1e{match['e'] or match['power'] or 0}"), shift)


def resembles_multiplier(text: str) -> bool:
    return "=" not in text and _MULTIPLIER_LIKE.fullmatch(text) is not None
