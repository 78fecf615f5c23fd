"""TeX's conditionals, and the tests of `ifthen`, `etoolbox` and `xparse` that need more than a macro."""

import re

from extractors.tex.commands.definitions import meaning_of, read_name
from extractors.tex.machine import Machine
from extractors.tex.macros import Macro, command_name
from extractors.tex.quantities import integer, read_quantity
from extractors.tex.scope import Builtin, Commands, Meaning

COMMANDS = Commands()

_BRANCH_WORD = re.compile(r"\\(?:\\|(newif\s*\\)?(if[A-Za-z@]*|else|or|fi)(?![A-Za-z@])[ \t\n]*)")
_EXPRESSION_WORD = re.compile(r"test|bool|togl|not|and|or|[()]")
_SPACE_AFTER_NUMBER = re.compile(r"[ \t\n]*")
_FI = re.compile(r"\\fi(?![A-Za-z@])")


def _skip_to(machine: Machine, *ends: str) -> str:
    """Passes over a branch, to `\\fi` or one of `ends`."""
    depth = 0
    while match := machine.reader.search(_BRANCH_WORD)[1]:
        name = match[2]
        if not name or match[1]:
            continue
        if depth == 0 and (name == "fi" or name in ends):
            return name
        depth += -1 if name == "fi" else machine.is_conditional(name)
    return "fi"


def _branch(machine: Machine, holds: bool) -> None:
    is_reversed = machine.scope.body("cm@unless")
    if is_reversed:
        machine.scope.assign("cm@unless", None, everywhere=True)
    if holds == bool(is_reversed):
        _skip_to(machine, "else")


@COMMANDS.add("unless", expandable=True)
def _unless(machine: Machine, _: str) -> None:
    machine.scope.assign("cm@unless", Macro("yes"), everywhere=True)


@COMMANDS.add("else or fi", expandable=True)
def _end_of_branch(machine: Machine, command: str) -> None:
    if command != "fi":
        _skip_to(machine)


@COMMANDS.add(
    "iftrue iffalse ifmmode ifvmode ifhmode ifinner ifpdf ifpdftex ifPDFTeX ifCLASSINFOpdf", conditional=True
)
def _constant(machine: Machine, command: str) -> None:
    _branch(machine, command in ("iftrue", "ifhmode") or "pdf" in command.lower())


@COMMANDS.add("ifcm@style", conditional=True)
def _in_style_file(machine: Machine, _: str) -> None:
    _branch(machine, machine.in_style_file)


@COMMANDS.add("cm@unknownif", expandable=True)
def _unknown(machine: Machine, _: str) -> None:
    """A switch that nobody set is false. With no `\\fi` ahead it was no switch, and hides nothing."""
    reader = machine.reader
    for text, position in [(reader.text, reader.position), *reversed(reader.suspended)]:
        match = _FI.search(text, position)
        machine.budget.spend((match.end() if match else len(text)) - position, 1)
        if match:
            _branch(machine, False)
            return


def _comparable(machine: Machine, token: str) -> Meaning | None:
    """`\\csname` makes an unknown name `\\relax`, so here the two are alike."""
    meaning = meaning_of(machine, token)
    if isinstance(meaning, Macro):
        return Macro(meaning.body.strip(), meaning.parameters)
    return None if isinstance(meaning, Builtin) and meaning.name == "relax" else meaning


@COMMANDS.add("ifx", conditional=True)
def _ifx(machine: Machine, _: str) -> None:
    first, second = machine.reader.token(), machine.reader.token()
    _branch(machine, _comparable(machine, first) == _comparable(machine, second))


@COMMANDS.add("if ifcat", conditional=True)
def _if(machine: Machine, command: str) -> None:
    first = machine.expanded_token()
    # In `\if0`, which authors use to hide text, the second token is the end of the line.
    second = " " if machine.reader.match(re.compile(r"\s")) else machine.expanded_token()
    if len(first) > 1 or len(second) > 1:
        _branch(machine, len(first) > 1 and len(second) > 1)
    else:
        _branch(machine, first == second if command == "if" else first.isalpha() == second.isalpha())


@COMMANDS.add("ifdefined ifcsname", conditional=True)
def _ifdefined(machine: Machine, command: str) -> None:
    if command == "ifcsname":
        name = command_name(machine.expand(machine.reader.until(r"\endcsname") or ""))
    else:
        name = read_name(machine)
    _branch(machine, name in machine.scope.meanings)


def _compare(machine: Machine, *, is_length: bool) -> bool:
    left = read_quantity(machine, is_length=is_length)
    if left is None and machine.reader.peek() == "\\":
        machine.reader.token()
    relation = machine.expanded_token()
    difference = (left or 0) - (read_quantity(machine, is_length=is_length) or 0)
    machine.reader.match(_SPACE_AFTER_NUMBER)
    return {"<": difference < 0, ">": difference > 0, "=": difference == 0}.get(relation, False)


@COMMANDS.add("ifnum ifdim", conditional=True)
def _ifnum(machine: Machine, command: str) -> None:
    _branch(machine, _compare(machine, is_length=command == "ifdim"))


@COMMANDS.add("ifodd ifcase", conditional=True)
def _ifcase(machine: Machine, command: str) -> None:
    number = int(read_quantity(machine, is_length=False) or 0)
    if command == "ifodd":
        _branch(machine, number % 2 == 1)
        return
    while number and _skip_to(machine, "or", "else") == "or":
        number -= 1


@COMMANDS.add("newif")
def _newif(machine: Machine, _: str) -> None:
    name = read_name(machine)
    machine.remember(f"\\newif\\{name}")
    if name not in machine.firm:
        machine.scope.assign(name, COMMANDS["iffalse"])
        for state in ("true", "false"):
            machine.scope.assign(name[2:] + state, Macro(f"\\let\\{name}\\if{state}"))


def choose(machine: Machine, holds: bool) -> None:
    """Keeps the first or the second of the next two arguments."""
    branches = machine.reader.argument(), machine.reader.argument()
    machine.reader.push(branches[not holds])


@COMMANDS.add("@ifnextchar kernel@ifnextchar")
def _if_next_character(machine: Machine, _: str) -> None:
    wanted, *branches = (machine.reader.argument() for _ in range(3))
    machine.reader.push(branches[machine.reader.next_token() != wanted.strip()])


@COMMANDS.add("@ifstar")
def _if_star(machine: Machine, _: str) -> None:
    branches = machine.reader.argument(), machine.reader.argument()
    machine.reader.push(branches[not machine.reader.take("*")])


@COMMANDS.add("ifstrequal cm@ifequal", expandable=True)
def _if_equal(machine: Machine, _: str) -> None:
    choose(machine, machine.reader.argument().strip() == machine.reader.argument().strip())


@COMMANDS.add("pdfstrcmp strcmp", expandable=True)
def _compare_strings(machine: Machine, _: str) -> None:
    first, second = machine.word(), machine.word()
    machine.reader.push(str((first > second) - (first < second)))


@COMMANDS.add("IfSubStr IfBeginWith IfEndWith", expandable=True)
def _if_part(machine: Machine, command: str) -> None:
    machine.reader.take("*")
    whole, part = machine.word(), machine.word()
    tests = {"IfBeginWith": whole.startswith(part), "IfEndWith": whole.endswith(part)}
    choose(machine, bool(part) and tests.get(command, part in whole))


@COMMANDS.add("ifboolexpr ifboolexpe", expandable=True)
def _if_expression(machine: Machine, _: str) -> None:
    """`etoolbox` also works from left to right, so its words only need respelling."""
    with machine.reading(machine.reader.argument()) as reader:
        parts = []
        while word := reader.search(_EXPRESSION_WORD)[1]:
            if word[0] == "test":
                parts.append(f"\\equal{{{reader.argument()}{{y}}{{n}}}}{{y}}")
            elif word[0] in ("bool", "togl"):
                parts.append(f"\\boolean{{{'toggle@' * (word[0] == 'togl')}{reader.argument()}}}")
            else:
                parts.append(f"\\{word[0]} ")
    machine.reader.push(f"\\ifthenelse{{{''.join(parts)}}}")


@COMMANDS.add("@ifundefined", expandable=True)
def _if_undefined(machine: Machine, _: str) -> None:
    choose(machine, _comparable(machine, "\\" + command_name(machine.word())) is None)


@COMMANDS.add("ifthenelse", expandable=True)
def _ifthenelse(machine: Machine, _: str) -> None:
    with machine.reading(machine.reader.argument()):
        holds = _proposition(machine)
    choose(machine, holds)


def _proposition(machine: Machine) -> bool:
    """`ifthen` has no precedence: it works from left to right."""
    holds = _test(machine)
    while (operator := machine.reader.next_token().lower()) in (r"\and", r"\or"):
        machine.reader.token()
        other = _test(machine)
        holds = (holds and other) if operator == r"\and" else (holds or other)
    return holds


def _test(machine: Machine) -> bool:
    reader = machine.reader
    test = reader.next_token().lower()[1:]
    if test not in ("not", "(", "equal", "boolean", "isundefined", "isempty", "isodd", "lengthtest"):
        return _compare(machine, is_length=False)
    reader.token()
    if test == "not":
        with machine.nested():
            return not _test(machine)
    if test in ("(", "lengthtest"):
        with machine.reading((reader.until(r"\)") or "") if test == "(" else reader.argument()):
            return _proposition(machine) if test == "(" else _compare(machine, is_length=True)
    if test == "isundefined":
        return read_name(machine) not in machine.scope.meanings
    word = machine.word()
    if test == "boolean":
        return word == "true" or machine.scope.meanings.get(command_name(f"if{word}")) == COMMANDS["iftrue"]
    if test == "isodd":
        return integer(machine, word) % 2 == 1
    return word == (machine.word() if test == "equal" else "")
