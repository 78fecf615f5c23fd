"""Loops over lists. Loops on a condition are macros in the prelude."""

import re

from extractors.tex.limits import MAX_LOOP_ITEMS, OverLimit
from extractors.tex.machine import Machine
from extractors.tex.quantities import evaluate
from extractors.tex.reader import split_outside_braces, unbraced
from extractors.tex.scope import Commands

COMMANDS = Commands()

_VARIABLES = re.compile(r"(?:\s*/?\s*\\[A-Za-z]+)+\s*")
_LETTER = re.compile("[A-Za-z]")
_IN = re.compile(r"\s*in\s*")
_COUNT = re.compile(r"count\s*=\s*\{?(\\[A-Za-z]+)(?:\s*from\s*(\d{1,9}))?")
_EVALUATE = re.compile(r"evaluate\s*=\s*\{?\\[A-Za-z]+\s*as\s*(\\[A-Za-z]+)\s*using\s*([^,]*)")


@COMMANDS.add("foreach")
def _foreach(machine: Machine, _: str) -> None:
    reader = machine.reader
    options = reader.options()
    reader.peek()
    variables = reader.match(_VARIABLES)
    settings = ",".join(options + reader.options())
    if not (variables and reader.peek() and reader.match(_IN)):
        return
    listed = reader.argument() if reader.peek() == "{" else machine.scope.body(reader.token()[1:])
    body = "".join(_computed(*found) for found in _EVALUATE.findall(settings)) + _body(machine)
    names = re.findall(r"\\[A-Za-z]+", variables[0])
    counter = _COUNT.search(settings)
    turns = []
    for index, item in enumerate(_loop_items(machine, listed)):
        values = split_outside_braces(item, "/") if len(names) > 1 else [item]
        bound = [(name, unbraced(values[min(at, len(values) - 1)])) for at, name in enumerate(names)]
        if counter:
            bound.append((counter[1], str(index + int(counter[2] or 1))))
        turns.append("{" + "".join(f"\\def{name}{{{value}}}" for name, value in bound) + body + "}")
        machine.budget.spend(len(turns[-1]))
    reader.push("".join(turns))


def _computed(name: str, formula: str) -> str:
    formula = formula.strip("{} ")
    if formula.startswith("int("):
        return f"\\pgfmathtruncatemacro{name}{{{formula.removeprefix('int')}}}"
    return f"\\pgfmathsetmacro{name}{{{formula}}}"


def _body(machine: Machine) -> str:
    """A group, a path up to its semicolon, or another loop."""
    reader, heads = machine.reader, ""
    while reader.next_token() == r"\foreach" and (head := reader.until(" in")) is not None:
        is_list = reader.peek() == "{"
        heads += f"{head} in " + (f"{{{reader.argument()}}}" if is_list else reader.token())
    return f"{heads}{{{reader.argument() if reader.peek() == '{' else reader.until(';') or ''}}}"


@COMMANDS.add("forcsvlist cm@forexpanded")
def _for_each_item(machine: Machine, command: str) -> None:
    """Puts its first argument before each item of its second."""
    handler, listed = machine.reader.argument(), machine.reader.argument()
    if command == "cm@forexpanded":
        listed = machine.expand(listed)
    items = _loop_items(machine, listed)
    machine.budget.spend(len(handler) * len(items))
    machine.reader.push("".join(f"{handler}{{{unbraced(item)}}}" for item in items))


def _loop_items(machine: Machine, listed: str) -> list[str]:
    written = [item for item in split_outside_braces(listed) if item]
    items: list[str] = []
    for index, item in enumerate(written):
        if item != "...":
            items.append(item)
        elif items and index + 1 < len(written):
            items += _between(machine, items[-2:], written[index + 1])
        if len(items) > MAX_LOOP_ITEMS:
            raise OverLimit(f"a loop has more than {MAX_LOOP_ITEMS:,} items")
    return items


def _between(machine: Machine, before: list[str], last: str) -> list[str]:
    """What `...` stands for in a list of numbers or letters."""
    in_letters = all(_LETTER.fullmatch(item) for item in (*before, last))
    *known, end = (ord(item) if in_letters else evaluate(machine, item) or 0 for item in (*before, last))
    step = known[-1] - known[0] or (1 if end > known[-1] else -1)
    count = round(min(max((end - known[-1]) / step, 0), MAX_LOOP_ITEMS + 2))
    values = (known[-1] + step * turn for turn in range(1, count))
    return [chr(int(value)) if in_letters else f"{value:g}" for value in values]
