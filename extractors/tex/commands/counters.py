"""Counters and lengths: making, changing and printing them."""

import re

from extractors.tex.commands.definitions import read_name
from extractors.tex.machine import Machine
from extractors.tex.macros import Macro, command_name
from extractors.tex.nodes import Target
from extractors.tex.quantities import POINT, evaluate, integer, read_glue, read_quantity
from extractors.tex.scope import Commands, Register

COMMANDS = Commands()

_NUMERALS = (
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"),
    (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
)  # fmt: skip
_LARGEST_NUMERAL = 3999
_ASSIGNED = re.compile(r"[ \t\n]*(?:=|(?=[-+.\d])|(?=\\(?:text|line|column)width))")
_BY = re.compile(r"\s*by")


def set_counter(machine: Machine, counter: str, value: float) -> None:
    machine.scope.assign(command_name(f"c@{counter}"), Register(value, is_length=False), everywhere=True)


def printed_number(machine: Machine, counter: str) -> str:
    return machine.expand(f"\\csname the{counter}\\endcsname")


def step_counter(machine: Machine, counter: str) -> Target:
    """As `\\refstepcounter`."""
    _advance(machine, counter)
    machine.scope.target = Target(counter, printed_number(machine, counter))
    return machine.scope.target


def _advance(machine: Machine, counter: str) -> None:
    set_counter(machine, counter, machine.scope.value(command_name(f"c@{counter}")) + 1)
    within = [counter]
    for outer in within:
        for inner in machine.scope.body(f"cl@{outer}").split():
            if inner not in within:
                machine.budget.spend(len(within), 1)
                within.append(inner)
                set_counter(machine, inner, 0)


@COMMANDS.add("refstepcounter stepcounter")
def _step(machine: Machine, command: str) -> None:
    (step_counter if command == "refstepcounter" else _advance)(machine, machine.word())


@COMMANDS.add("setcounter addtocounter")
def _set_counter(machine: Machine, command: str) -> None:
    counter = machine.word()
    start = machine.scope.value(command_name(f"c@{counter}")) if command == "addtocounter" else 0
    set_counter(machine, counter, start + integer(machine, machine.reader.argument()))


@COMMANDS.add("@addtoreset @removefromreset")
def _reset_within(machine: Machine, command: str) -> None:
    inner, outer = machine.word(), machine.word()
    others = [each for each in machine.scope.body(f"cl@{outer}").split() if each != inner]
    listed = " ".join(others + [inner] * (command == "@addtoreset"))
    machine.budget.spend(len(listed))
    machine.scope.assign(f"cl@{outer}", Macro(listed), everywhere=True)


@COMMANDS.add("number @arabic @alph @Alph romannumeral @roman @Roman", expandable=True)
def _print_number(machine: Machine, style: str) -> None:
    number = int(read_quantity(machine, is_length=False) or 0)
    if "alph" in style.lower():
        text = chr(ord("a") + number - 1) if 1 <= number <= 26 else ""
    elif "roman" in style.lower():
        text, number = "", min(max(number, 0), _LARGEST_NUMERAL)
        for worth, numeral in _NUMERALS:
            count, number = divmod(number, worth)
            text += numeral * count
    else:
        text = str(number)
    machine.reader.push(text.upper() if style[1].isupper() else text)


@COMMANDS.add("the", expandable=True)
def _the(machine: Machine, _: str) -> None:
    token = machine.reader.next_token()
    register = machine.scope.meanings.get(token[1:])
    is_length = token == r"\dimexpr" or (isinstance(register, Register) and register.is_length)
    value = read_quantity(machine, is_length=False)
    if value is not None:
        machine.reader.push(f"{value / POINT:.5f}pt" if is_length else str(round(value)))


@COMMANDS.add("newlength newdimen newskip newcount")
def _new_register(machine: Machine, command: str) -> None:
    name = read_name(machine)
    machine.remember(f"\\{command}\\{name}")
    if name not in machine.firm:
        machine.scope.assign(name, Register(is_length=command != "newcount"), everywhere=True)


def _store(machine: Machine, name: str, value: float | None) -> None:
    everywhere, machine.global_next = machine.global_next, False
    register = machine.scope.meanings.get(name, Register())
    if value is not None and isinstance(register, Register) and abs(value) < 2**31:
        is_counter = name.startswith("c@")
        machine.scope.assign(name, Register(value, register.is_length), everywhere=everywhere or is_counter)


@COMMANDS.add("setlength addtolength")
def _set_length(machine: Machine, command: str) -> None:
    name, source = read_name(machine), machine.reader.argument()
    machine.remember(f"\\{command}{{\\{name}}}{{{source}}}")
    value = evaluate(machine, source)
    if value is not None:
        _store(machine, name, value + (machine.scope.value(name) if command == "addtolength" else 0))


def _read_value(machine: Machine, name: str) -> float | None:
    """A count takes no unit, so in `\\i=1 \\j=2` the second register starts another assignment."""
    register = machine.scope.meanings.get(name)
    is_count = isinstance(register, Register) and not register.is_length
    return read_quantity(machine, is_length=False) if is_count else read_glue(machine)


@COMMANDS.add("cm@assign")
def _assign(machine: Machine, _: str) -> None:
    """A register met on its own starts an assignment."""
    name = read_name(machine)
    if machine.reader.match(_ASSIGNED):
        value = _read_value(machine, name)
        _store(machine, name, value)
        if name == "unitlength" and value:
            machine.remember(f"\\unitlength={value:.5f}bp")


@COMMANDS.add("advance multiply divide")
def _arithmetic(machine: Machine, command: str) -> None:
    name = machine.expanded_token()[1:]
    machine.reader.match(_BY)
    old, operand = machine.scope.value(name), _read_value(machine, name)
    if operand:
        _store(
            machine, name, {"advance": old + operand, "multiply": old * operand}.get(command, old // operand)
        )


@COMMANDS.add("pgfmathsetmacro pgfmathtruncatemacro")
def _set_macro(machine: Machine, command: str) -> None:
    name, source = read_name(machine), machine.reader.argument()
    machine.remember(f"\\{command}{{\\{name}}}{{{source}}}")
    value = evaluate(machine, source) or 0
    machine.scope.assign(
        name, Macro(str(int(value)) if "truncate" in command else str(round(float(value), 5)))
    )
