"""Commands that steer expansion, loops, and the smallest pieces of output."""

import re

from extractors.outline import Break
from extractors.tex.commands.counters import step_counter
from extractors.tex.limits import MAX_LOOP_ITEMS, OverLimit
from extractors.tex.machine import Machine
from extractors.tex.macros import sealed
from extractors.tex.nodes import NAME_END, SOFT_SPACE
from extractors.tex.quantities import evaluate, read_glue
from extractors.tex.reader import key_values, split_outside_braces, unbraced
from extractors.tex.scope import Commands
from extractors.tex.source import PAR, hide

COMMANDS = Commands()

_NUMBERED_ROWS = frozenset({"align", "eqnarray", "gather", "flalign", "alignat", "IEEEeqnarray"})
_LOOP_VARIABLES = re.compile(r"(?:\s*/?\s*\\[A-Za-z]+)+\s*")
_IN = re.compile(r"\s*in\s*")
_ROW_SPACING = re.compile(r"\*?(?:\s*\[[^\[\]]{0,40}(?:[0-9.] *[a-z]{2}|\\[a-z]+) *\])?")
_EXPL_OFF = re.compile(r"\\ExplSyntaxOff")
_BOX_SIZE = re.compile(r"\s*(?:to|spread)")
_RULE_SIZE = re.compile(r"\s*(?:width|height|depth)")


def command_name(text: str) -> str:
    """A name for `\\csname text\\endcsname` that reads back as one command."""
    return re.sub(r"[^A-Za-z@]", lambda match: "@" + _in_letters(ord(match[0])), text) or "@empty"


def _in_letters(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in f"{number:03}")


@COMMANDS.add("relax endcsname noexpand unexpanded dimexpr numexpr")
def _nothing(_machine: Machine, _: str) -> None:
    """These only mean something to the command that reads them."""


@COMMANDS.add("expandafter", expandable=True)
def _expand_after(machine: Machine, _: str) -> None:
    first, second = machine.reader.token(), machine.reader.token()
    meaning = machine.scope.meanings.get(second[1:])
    if not (second.startswith("\\") and machine.expand_command(second[1:], meaning)):
        machine.reader.push(sealed(second))
    machine.reader.push(sealed(first))


@COMMANDS.add("csname", expandable=True)
def _csname(machine: Machine, _: str) -> None:
    name = machine.expand(machine.reader.until(r"\endcsname") or "")
    machine.reader.push(f"\\{command_name(name)} ")


@COMMANDS.add("string", expandable=True)
def _string(machine: Machine, _: str) -> None:
    machine.reader.push(hide(machine.reader.token()))


@COMMANDS.add("detokenize cm@literal", expandable=True)
def _literal(machine: Machine, _: str) -> None:
    machine.reader.push(hide(re.sub(r"\\([_#%&~])", r"\1", machine.reader.argument())))


@COMMANDS.add("verb lstinline")
def _verbatim(machine: Machine, command: str) -> None:
    reader = machine.reader
    if command == "verb":
        reader.take("*")
    else:
        reader.optional()
    if reader.peek() == "{":
        machine.emit(hide(reader.argument()))
    elif code := reader.match(re.compile(f"(.)([^\n{PAR}]{{0,500}}?)\\1")):
        machine.emit(hide(code[2]))


@COMMANDS.add("cm@symbol")
def _symbol(machine: Machine, _: str) -> None:
    machine.emit(f"\\{machine.reader.argument()}{NAME_END}")


@COMMANDS.add("par xspace")
def _space(machine: Machine, command: str) -> None:
    machine.emit(PAR if command == "par" else SOFT_SPACE)


@COMMANDS.add("\\ newline tabularnewline cr")
def _line_break(machine: Machine, _: str) -> None:
    machine.reader.match(_ROW_SPACING)
    machine.emit(Break())
    if machine.scope.body("@currenvir") in _NUMBERED_ROWS:
        step_counter(machine, "equation")


@COMMANDS.add("kern mskip mkern penalty raise lower")
def _skip(machine: Machine, _: str) -> None:
    read_glue(machine)


@COMMANDS.add("hrule vrule cm@boxsize")
def _sized(machine: Machine, command: str) -> None:
    while machine.reader.match(_BOX_SIZE if command == "cm@boxsize" else _RULE_SIZE):
        read_glue(machine)


@COMMANDS.add("begingroup bgroup")
def _begin_group(machine: Machine, _: str) -> None:
    machine.scope.open("{")


@COMMANDS.add("endgroup egroup")
def _end_group(machine: Machine, _: str) -> None:
    machine.close_group("{")


@COMMANDS.add("ExplSyntaxOn")
def _skip_expl3(machine: Machine, _: str) -> None:
    machine.reader.search(_EXPL_OFF)


@COMMANDS.add("foreach")
def _foreach(machine: Machine, _: str) -> None:
    reader = machine.reader
    variables = reader.match(_LOOP_VARIABLES)
    options = key_values(",".join(reader.options()))
    if not variables or not reader.match(_IN):
        return
    listed = reader.argument() if reader.peek() == "{" else machine.scope.body(reader.token()[1:])
    body = reader.argument() if reader.peek() == "{" else (reader.until(";") or "")
    names = re.findall(r"\\[A-Za-z]+", variables[0])
    counter = re.match(r"(\\[A-Za-z]+)(?:\s*from\s*(\d{1,9}))?", options.get("count", ""))
    turns = []
    for index, item in enumerate(_loop_items(machine, listed)):
        values = split_outside_braces(item, "/") if len(names) > 1 else [item]
        bound = [(name, unbraced(values[min(at, len(values) - 1)])) for at, name in enumerate(names)]
        if counter:
            bound.append((counter[1], str(index + int(counter[2] or 1))))
        turns.append("{" + "".join(f"\\def{name}{{{value}}}" for name, value in bound) + body + "}")
        machine.budget.spend(len(turns[-1]))
    reader.push("".join(turns))


def _loop_items(machine: Machine, listed: str) -> list[str]:
    written = [item for item in split_outside_braces(listed) if item]
    items: list[str] = []
    for index, item in enumerate(written):
        if item != "...":
            items.append(item)
        elif items and index + 1 < len(written):
            items += _between(machine, items[-2:], written[index + 1])
        if len(items) > MAX_LOOP_ITEMS:
            raise OverLimit(f"a \\foreach has more than {MAX_LOOP_ITEMS:,} items")
    return items


def _between(machine: Machine, before: list[str], last: str) -> list[str]:
    """What `...` stands for in a list of numbers or letters."""
    in_letters = all(len(item) == 1 and item.isalpha() for item in (*before, last))
    *known, end = (ord(item) if in_letters else evaluate(machine, item) or 0 for item in (*before, last))
    step = known[-1] - known[0] or (1 if end > known[-1] else -1)
    count = min(round((end - known[-1]) / step), MAX_LOOP_ITEMS + 2)
    values = (known[-1] + step * turn for turn in range(1, count))
    return [chr(int(value)) if in_letters else f"{value:g}" for value in values]
