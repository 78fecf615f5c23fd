"""`\\def`, `\\let`, `\\newcommand`, `\\newenvironment` and their kin."""

import re

from msgspec.structs import replace

from extractors.tex.machine import Machine
from extractors.tex.macros import (
    Macro,
    Parameter,
    def_parameters,
    internals,
    latex_parameters,
    sealed,
    xparse_parameters,
)
from extractors.tex.scope import Commands, Meaning

COMMANDS = Commands()

_PARAMETER_TEXT = re.compile(r"[^{}]{0,500}")
_TEASER = re.compile(r"\\(?:caption|input\b)")
_GLYPH_CODE = re.compile(r"\\(?:mathaccent|mathchar|delimiter|mathpalette|ooalign)")
"""A symbol built from a font's slots says less than its name does."""


def define(machine: Machine, name: str, meaning: Meaning | None, *, is_new: bool = False) -> None:
    """Assigns a meaning, unless that would replace a command that we know with a class's machinery."""
    everywhere, machine.global_next = machine.global_next, False
    body = meaning.body if isinstance(meaning, Macro) else ""
    is_teaser = name.endswith("maketitle") and _TEASER.search(body) is not None
    if not is_teaser and (_GLYPH_CODE.search(body) or _is_protected(machine, name, body, is_new)):
        return
    if machine.in_style_file and isinstance(meaning, Macro) and not is_teaser:
        meaning = replace(meaning, needs=internals(body))
        if name in machine.scope.meanings and not machine.understands(meaning):
            return
    machine.scope.assign(name, meaning, everywhere=everywhere)


def _is_protected(machine: Machine, name: str, body: str, is_new: bool) -> bool:
    if name not in machine.firm:
        return False
    if machine.in_style_file:
        return "@" in body or not is_new
    return bool(internals(body)) or (name.startswith("{") and not is_new)


def read_name(machine: Machine) -> str:
    """The command being defined. Active characters and other strays get a name that nothing calls."""
    token = machine.reader.argument().strip()
    return token[1:] if token.startswith("\\") else f"character {token}"


def meaning_of(machine: Machine, token: str) -> Meaning | None:
    return machine.scope.meanings.get(token[1:]) if token.startswith("\\") else Macro(token)


@COMMANDS.add("global")
def _global(machine: Machine, _: str) -> None:
    machine.global_next = True


@COMMANDS.add("def gdef edef xdef")
def _def(machine: Machine, command: str) -> None:
    name = read_name(machine)
    match = machine.reader.match(_PARAMETER_TEXT)
    parameters = match[0] if match else ""
    body = machine.reader.argument()
    machine.remember(f"\\{command}\\{name} {parameters}{{{body}}}")
    machine.global_next |= command[0] in "gx"
    if command[0] in "ex":
        body = machine.expand(body)
    define(machine, name, Macro(body, def_parameters(parameters) if parameters else ()))


@COMMANDS.add("let")
def _let(machine: Machine, _: str) -> None:
    name = read_name(machine)
    machine.reader.take("=")
    machine.reader.peek()
    token = machine.reader.token()
    machine.remember(f"\\let\\{name}{token}")
    meaning = meaning_of(machine, token)
    if meaning is None and token[1:].isalpha() and token != r"\undefined" and token[1:] != name:
        # A symbol such as \epsilon has no meaning here. The alias must survive the symbol's redefinition.
        meaning = Macro(f"\\cm@symbol{{{token[1:]}}}")
    define(machine, name, meaning)


@COMMANDS.add("futurelet")
def _futurelet(machine: Machine, _: str) -> None:
    name, first, second = read_name(machine), machine.reader.token(), machine.reader.token()
    define(machine, name, meaning_of(machine, second) or Macro(second))
    machine.reader.push(sealed(first) + sealed(second))


def _signature(machine: Machine, command: str, name: str) -> tuple[tuple[Parameter, ...], str]:
    """The parameters of a LaTeX definition, and their source."""
    if "Document" in command:
        specification = machine.reader.argument()
        with machine.reading(specification) as reader:
            return xparse_parameters(reader, name), f"{{{specification}}}"
    options = machine.reader.options()
    count = options[0].strip() if options else "0"
    parameters = latex_parameters(int(count) if re.fullmatch("[0-9]", count) else 0, *options[1:])
    return parameters, "".join(f"[{option}]" for option in options)


@COMMANDS.add(
    "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd "
    "newcommandx newcommandtwoopt NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand "
    "DeclareDocumentCommand NewExpandableDocumentCommand"
)
def _new_command(machine: Machine, command: str) -> None:
    machine.reader.take("*")
    name = read_name(machine)
    parameters, source = _signature(machine, command, name)
    body = machine.reader.argument()
    machine.remember(f"\\{command}{{\\{name}}}{source}{{{body}}}")
    if not (command.lower().startswith("provide") and name in machine.scope.meanings):
        define(machine, name, Macro(body, parameters), is_new=command.lower().startswith("new"))


@COMMANDS.add(
    "newenvironment renewenvironment NewDocumentEnvironment RenewDocumentEnvironment "
    "DeclareDocumentEnvironment NewEnviron RenewEnviron"
)
def _new_environment(machine: Machine, command: str) -> None:
    machine.reader.take("*")
    name = machine.word()
    parameters, source = _signature(machine, command, name)
    begin = machine.reader.argument()
    end = None if command.endswith("Environ") else machine.reader.argument()
    machine.remember(f"\\{command}{{{name}}}{source}{{{begin}}}" + ("" if end is None else f"{{{end}}}"))
    if end is None:
        parameters += (Parameter("body", closing=name),)
        begin, end = f"\\def\\BODY{{#{len(parameters)}}}{begin}", ""
    elif "Document" in command:
        # Here the end code sees the arguments too.
        begin, end = f"\\def\\cm@end{{{end}}}{begin}", r"\cm@end"
    opening = Macro(begin, parameters)
    before = machine.scope.meanings.get(f"{{{name}}}")
    define(machine, f"{{{name}}}", opening, is_new=command.lower().startswith("new"))
    if machine.scope.meanings.get(f"{{{name}}}") is not before:
        machine.scope.assign(f"{{/{name}}}", Macro(end, needs=internals(end) * machine.in_style_file))


@COMMANDS.add("g@addto@macro appto gappto preto gpreto")
def _add_to_macro(machine: Machine, command: str) -> None:
    name, addition = read_name(machine), machine.reader.argument()
    macro = machine.scope.meanings.get(name, Macro(""))
    if isinstance(macro, Macro) and not (machine.in_style_file and name in machine.firm):
        body = sealed(addition) + macro.body if "pre" in command else sealed(macro.body) + addition
        machine.budget.spend(len(body))
        machine.scope.assign(name, replace(macro, body=body), everywhere=command[0] == "g")


@COMMANDS.add("cm@define")
def _define_several(machine: Machine, _: str) -> None:
    names = machine.reader.argument().split()
    parameters, _ = _signature(machine, "NewDocumentCommand", "")
    macro = Macro(machine.reader.argument(), parameters)
    for name in names:
        machine.scope.assign(name, macro)


@COMMANDS.add("cm@hook")
def _at_begin_document(machine: Machine, _: str) -> None:
    """A style file's hook runs at once, while its definitions are still known to be a style file's."""
    code = machine.reader.argument()
    is_due = machine.in_style_file or machine.preamble is not None
    machine.reader.push(code if is_due else f"\\gappto\\cm@atbegin{{{code.replace('#', '##')}}}")


@COMMANDS.add("patchcmd")
def _patch(machine: Machine, _: str) -> None:
    """The text that a patch looks for is in a class that we do not read. Only a teaser is worth adding."""
    machine.reader.optional()
    name, _old, replacement, *_outcomes = (machine.reader.argument() for _ in range(5))
    if "maketitle" in name and _TEASER.search(replacement):
        machine.reader.push(f"\\gappto\\@maketitle{{{replacement}}}")
