"""Classes, packages and input files."""

import posixpath
import re

from extractors.tex.classes import worth_running
from extractors.tex.commands.conditionals import COMMANDS as CONDITIONALS
from extractors.tex.commands.conditionals import choose
from extractors.tex.limits import Exhausted
from extractors.tex.machine import Machine
from extractors.tex.macros import Macro, command_name
from extractors.tex.nodes import Box
from extractors.tex.scope import Commands
from extractors.tex.source import PAR, hide, reveal
from storage.records.failures import Cause, Problem, Refusal

COMMANDS = Commands()

_NAME_PIECE = re.compile(r'"[^"\n]*"|[^\s{}\\]+')
_DOCUMENT = re.compile(r"\\begin\s*\{document\}")
_CLASS = re.compile(r"\\documentclass\s*(?:\[[^\]]{0,2000}\])?\s*\{[^{}]*\}")
_END_DOCUMENT = re.compile(r"\\end\s*\{document\}")
_DISTRIBUTED_INPUT = re.compile(r"(?:epsf|psfig|glyphtounicode|amssym|xy|xypic|pdfcolor|colordvi)(?:\.\w+)?")
_DISTRIBUTED_PACKAGE = re.compile(
    r"natbib|fancyhdr|algorithm\w*|algpseudocode|graphic[sx]|x?color|url|hyperref|cleveref|(?:sub)?caption\d?"
    r"|subfig(?:ure)?|(?:st|dblfloatfix|sub)?floats?|wrapfig|array|booktabs|multirow|cite|titlesec|eso-pic"
    r"|geometry|listings|lineno|comment|xspace|ifthen|etoolbox|ams\w+|epsfig|psfig|epsf|overpic|times|crop"
    r"|todonotes|microtype|enumitem|tikz|pgf\w*|soul|ulem|authblk|appendix|siunitx|adjustbox|rotating"
    r"|mathtools"
)
"""Copies of these come with many papers. The prelude already says what they do."""


def file_name(machine: Machine, source: str) -> str:
    name = re.sub(r"\\(?:relax|protect) ?|[{}\"]|\\(?=[_&#%])", "", machine.expand(source))
    return reveal(" ".join(name.split()))


def _read(machine: Machine, name: str, *, is_document: bool = False) -> None:
    try:
        path = machine.files.find([f"{name}.tex", name], machine.folders())
        text = machine.files.source(path)
    except Refusal as refusal:
        if not (_DISTRIBUTED_INPUT.fullmatch(name) or _is_style_detail(machine, refusal)):
            machine.report(refusal.problem)
        return
    if path in machine.open_files:
        machine.report(Problem(Cause.INPUT_LOOP, f"{machine.open_files[-1]} inputs {path}, which is open"))
    elif path.endswith(".sty"):
        _load_style(machine, path, text)
    elif (is_document or machine.preamble is not None) and (begin := _DOCUMENT.search(text)):
        # A standalone picture's preamble holds definitions that its drawing needs.
        head = "" if is_document else _CLASS.sub("", text[: begin.start()]).replace(PAR, " ")
        machine.run_file(path, head + _END_DOCUMENT.split(text[begin.end() :])[0])
    else:
        machine.run_file(path, text)


def _is_style_detail(machine: Machine, refusal: Refusal) -> bool:
    """Style files input parts of the TeX distribution, which a paper need not bring."""
    return machine.in_style_file and refusal.problem.cause == Cause.MISSING_FILE


@COMMANDS.add("input @input @@input cm@input")
def _input(machine: Machine, _: str) -> None:
    if machine.reader.peek() == "{":
        _read(machine, file_name(machine, machine.reader.argument()))
    elif bare := _bare_name(machine):
        _read(machine, file_name(machine, bare))


def _bare_name(machine: Machine) -> str:
    """It ends at a space, or at a command that is more than a shorthand for text."""
    reader, name = machine.reader, ""
    while reader.more():
        if piece := reader.match(_NAME_PIECE):
            name += piece[0]
            continue
        command = reader.next_token()[1:] if reader.text[reader.position] == "\\" else ""
        meaning = machine.scope.meanings.get(command)
        is_text = (
            isinstance(meaning, Macro) and not meaning.parameters and "\\" not in machine.expand(meaning.body)
        )
        if not (is_text or command == "currfiledir"):
            break
        name += machine.expand(reader.token())
    return name


@COMMANDS.add("include")
def _include(machine: Machine, _: str) -> None:
    name = file_name(machine, machine.reader.argument())
    only = machine.scope.body("cm@includeonly")
    if not only or name in (each.strip() for each in only.split(",")):
        machine.reader.push(f"\\par\\cm@input{{{name}}}\\par")


@COMMANDS.add("import subimport inputfrom subinputfrom includefrom subincludefrom subfile")
def _import(machine: Machine, command: str) -> None:
    machine.reader.take("*")
    name = file_name(machine, machine.reader.argument())
    if command == "subfile":
        folder, name = posixpath.split(name)
    else:
        folder, name = name, file_name(machine, machine.reader.argument())
    outer = machine.scope.body("cm@import")
    if command.startswith("sub") and not folder.startswith(outer):
        folder = posixpath.join(outer, folder)
    enclosing = machine.scope.body("cm@enclosing")
    machine.scope.assign("cm@import", Macro(folder))
    machine.scope.assign("cm@enclosing", Macro(f"{outer}\n{enclosing}"))
    try:
        _read(machine, name, is_document=command == "subfile")
    finally:
        machine.scope.assign("cm@import", Macro(outer))
        machine.scope.assign("cm@enclosing", Macro(enclosing))


@COMMANDS.add("currfiledir", expandable=True)
def _current_folder(machine: Machine, _: str) -> None:
    folder = posixpath.dirname("".join(machine.open_files[-1:]))
    machine.reader.push(hide(posixpath.relpath(f"/{folder}", f"/{machine.folder}") + "/"))


@COMMANDS.add("endinput")
def _end_input(machine: Machine, _: str) -> None:
    machine.reader.finish()


@COMMANDS.add("IfFileExists")
def _if_file_exists(machine: Machine, _: str) -> None:
    name = file_name(machine, machine.reader.argument())
    try:
        machine.files.find([f"{name}.tex", name], machine.folders())
    except Refusal as refusal:
        if refusal.problem.cause == Cause.UNSAFE_PATH and not machine.in_style_file:
            machine.problems[refusal.problem] = None
        choose(machine, name.endswith(".sty"))
    else:
        choose(machine, True)


@COMMANDS.add("usepackage RequirePackage documentclass documentstyle LoadClass LoadClassWithOptions")
def _use(machine: Machine, command: str) -> None:
    options = ",".join(machine.reader.options())
    names = file_name(machine, machine.reader.argument()).split(",")
    machine.reader.optional()
    suffix = ".sty" if command.endswith("ackage") else ".cls"
    machine.run("".join(rf"\csgdef{{cm@with@{names[0]}@{each}}}{{}}" for each in re.findall(r"\w+", options)))
    if re.search(r"\bdvips\b", options) and (suffix == ".cls" or "graphic" in names[0]):
        machine.scope.assign("Gin@extensions", Macro(".eps,.ps"))
    if command == "documentstyle":  # In LaTeX 2.09 the options name the packages.
        machine.reader.push(f"\\usepackage{{{options}}}")
    for name in (name.strip() for name in names):
        base = posixpath.basename(name)
        machine.scope.assign(command_name(f"ver@{base}"), Macro(""))
        machine.scope.assign("cm@options", Macro(options))
        _apply_known_style(machine, base, re.findall(r"\w+", options) if suffix == ".cls" else [])
        if _DISTRIBUTED_PACKAGE.fullmatch(base):
            continue
        try:
            path = machine.files.find([name + suffix], machine.folders())
            source = machine.files.source(path)
        except Refusal as refusal:
            if refusal.problem.cause != Cause.MISSING_FILE:
                machine.report(refusal.problem)
            continue
        if suffix == ".cls":
            source = worth_running(source, knows_appendix=bool(machine.scope.body("cm@classappendix")))
        _load_style(machine, path, source)


def _apply_known_style(machine: Machine, name: str, class_options: list[str]) -> None:
    """Runs what the prelude knows of a class or package: its page width and how it numbers things."""
    for hook in ["style@" + re.sub(r"[0-9_-].*", "", name), *(f"option@{each}" for each in class_options)]:
        machine.run(machine.scope.body(f"cm@{hook}").replace("##", "#"))
    for option in class_options:
        machine.scope.assign(f"ifCLASSOPTION{option}", CONDITIONALS["iftrue"])


@COMMANDS.add("DeclareOption")
def _declare_option(machine: Machine, _: str) -> None:
    """An option's code runs where it is declared, if the package was given that option."""
    option, code = machine.word(), machine.reader.argument()
    if option in (each.strip() for each in machine.scope.body("cm@options").split(",")):
        machine.reader.push(f"\\gappto\\cm@chosen{{{code}}}")


def _load_style(machine: Machine, path: str, source: str) -> None:
    """Keeps a style file's definitions. Its output, and any group that it leaves open, are dropped."""
    if path in machine.read_files:
        return
    scope = machine.scope
    box, depth, was_in_style_file = scope.box, len(scope.groups), machine.in_style_file
    scope.box, machine.in_style_file = Box(), True
    try:
        with machine.budget.halved():
            machine.run_file(path, source)
    except Exhausted:
        # A style that runs away here must not cost the paper its figures.
        machine.report(
            Problem(Cause.OVER_LIMIT, f"{path} takes too much work, and the rest of it is skipped")
        )
    finally:
        scope.close_to(depth)
        scope.box, machine.in_style_file, machine.global_next = box, was_in_style_file, False
