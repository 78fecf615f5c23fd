"""Numbers and lengths, with the arithmetic of `calc`, `\\dimexpr` and `\\numexpr`. None means unknown."""

import re

from extractors.tex.machine import Machine
from extractors.tex.macros import sealed
from extractors.tex.scope import Register

POINT = 72 / 72.27
"""TeX's point in PostScript points."""
_UNITS = {
    "pt": POINT, "bp": 1, "px": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12 * POINT,
    "dd": 1.07 * POINT, "cc": 12.84 * POINT, "sp": POINT / 65536, "em": 10, "ex": 4.3, "mu": 10 / 18,
    "fil": 0,
}  # fmt: skip
_NUMBER = re.compile(r"\d{1,12}(?:\.\d*)?|\.\d+")
_UNIT = re.compile(rf"[ \t\n]*(?:true *)?({'|'.join(_UNITS)})(?:(?<=fil)l*)?", re.IGNORECASE)
_STRETCH = re.compile(r"[ \t\n]*(?:plus|minus|\\@plus|\\@minus)")
_BEFORE_COMMAND = re.compile(r"[ \t\n]*(?=\\)")
_LARGEST = 2**31
"""TeX's registers hold no more."""


def evaluate(machine: Machine, text: str) -> float | None:
    with machine.reading(machine.expand(text)):
        return _sum(machine)


def size(machine: Machine, text: str | None) -> float | None:
    """A length that something can be drawn at."""
    value = evaluate(machine, text) if text else None
    return round(value, 3) if value and value > 0.001 else None


def integer(machine: Machine, text: str) -> int:
    return int(evaluate(machine, text) or 0)


def read_glue(machine: Machine) -> float | None:
    value = read_quantity(machine)
    while machine.reader.match(_STRETCH):
        read_quantity(machine)
    return value


def read_quantity(machine: Machine, *, is_length: bool = True) -> float | None:
    """Reads one number or length from the input."""
    reader, sign = machine.reader, 1
    while (token := machine.expanded_token()) in ("+", "-"):
        sign *= -1 if token == "-" else 1
    if token in ("(", "{", r"\dimexpr", r"\numexpr"):
        with machine.nested():
            value = _sum(machine)
        if reader.next_token() in (")", "}", r"\relax"):
            reader.token()
    elif isinstance(register := machine.scope.meanings.get(token[1:]), Register):
        value = register.value
        if is_length and not register.is_length:
            value *= _unit(machine)
    else:
        if len(token) == 1:
            reader.position -= 1
        else:
            reader.push(sealed(token))
        number = reader.match(_NUMBER)
        value = float(number[0]) * (_unit(machine) if is_length else 1) if number else None
    return None if value is None or abs(value) > _LARGEST else sign * value


def _unit(machine: Machine) -> float:
    """What the number just read is multiplied by: 1 if nothing follows, 0 for an unknown length."""
    reader = machine.reader
    if unit := reader.match(_UNIT):
        return _UNITS.get(unit[1].lower(), 0)
    if not reader.match(_BEFORE_COMMAND):
        return 1
    token = reader.next_token()
    if isinstance(machine.scope.meanings.get(token[1:]), Register) or token == r"\dimexpr":
        with machine.nested():
            return read_quantity(machine, is_length=False) or 0
    return 0 if token[1:] not in machine.scope.meanings else 1


def _sum(machine: Machine) -> float | None:
    total = _product(machine)
    while total is not None and machine.reader.peek() in ("+", "-"):
        term = _product(machine)
        total = None if term is None else total + term
    return total if total is not None and abs(total) <= _LARGEST else None


def _product(machine: Machine) -> float | None:
    value = read_quantity(machine)
    while value is not None and machine.reader.peek() in ("*", "/"):
        divides = machine.reader.token() == "/"
        factor = read_quantity(machine)
        if factor is None or (divides and not factor):
            return None
        value = value / factor if divides else value * factor
    return value
