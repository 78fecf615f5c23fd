"""Commands that steer expansion, and the smallest pieces of output."""

import re

from extractors.outline import Break
from extractors.tex.commands.counters import step_counter
from extractors.tex.machine import Machine
from extractors.tex.macros import command_name, sealed
from extractors.tex.nodes import NAME_END, SOFT_SPACE
from extractors.tex.quantities import read_glue
from extractors.tex.reader import key_values
from extractors.tex.scope import Commands
from extractors.tex.source import PAR, hide

COMMANDS = Commands()

_NUMBERED_ROWS = frozenset({"align", "eqnarray", "gather", "flalign", "alignat", "IEEEeqnarray"})
_ROW_SPACING = re.compile(r"\*?(?:\s*\[[^\[\]]{0,40}(?:[0-9.] *[a-z]{2}|\\[a-z]+) *\])?")
_CHARACTER_CODE = re.compile(r'\s*(?:`\\?(.)|"([0-9A-F]{1,4})|([0-9]{1,4})) ?')
_EXPL_OFF = re.compile(r"\\ExplSyntaxOff")
_BOX_SIZE = re.compile(r"\s*(?:to|spread)")
_RULE_SIZE = re.compile(r"\s*(?:width|height|depth)")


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


@COMMANDS.add("cm@key", expandable=True)
def _key(machine: Machine, _: str) -> None:
    """The value of one key in a list."""
    key = machine.reader.argument()
    machine.reader.push(sealed(key_values(machine.reader.argument()).get(key, "")))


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


@COMMANDS.add("char")
def _character(machine: Machine, _: str) -> None:
    if code := machine.reader.match(_CHARACTER_CODE):
        letter = code[1] or chr(int(code[2], 16) if code[2] else int(code[3]))
        machine.emit(hide(letter) if letter.isprintable() else "")


@COMMANDS.add("uppercase lowercase MakeUppercase MakeLowercase")
def _change_case(machine: Machine, command: str) -> None:
    """Only plain words change, since commands and labels must keep their names."""
    text = machine.reader.argument()
    if "\\" not in text:
        text = text.upper() if "upper" in command.lower() else text.lower()
    machine.reader.push(sealed(text))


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
