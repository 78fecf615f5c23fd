"""`\\begin` and `\\end`, the document, and environments that are not read."""

import re

from extractors.tex.commands.boxes import set_line_width
from extractors.tex.commands.definitions import read_name
from extractors.tex.commands.drawings import opens_drawing, read_drawing
from extractors.tex.files import as_utf8
from extractors.tex.machine import Finished, Machine
from extractors.tex.macros import Macro, command_name
from extractors.tex.nodes import Box
from extractors.tex.scope import Builtin, Commands
from extractors.tex.source import PAR, compilable

COMMANDS = Commands()

_BEGIN_DOCUMENT = re.compile(r"\\begin\s*\{document\}")
_HIDES = re.compile(r"[^{}]*\\(?:comment|verbatim|Verbatim\w*)\b")
"""How an author's environment is made from `comment` or `verbatim`."""
_BOX_OPENING = re.compile(r"\d*\s*=?\s*\\(?:[hv]box|vtop)\b[^{}]{0,60}?(?:\{|\\bgroup\b)")
_NARROWEST_PAGE = 100
"""Points. A smaller `\\textwidth` came from arithmetic on lengths that we do not know."""
_FALLBACK_TEXT_WIDTH = 468
_COLUMN_GAP = 18
"""Points between two columns."""


@COMMANDS.add("begin")
def _begin(machine: Machine, _: str) -> None:
    name = machine.word()
    if name == "document":
        _begin_document(machine)
        return
    scope = machine.scope
    key = f"{{{name}}}" if f"{{{name}}}" in scope.meanings else name
    if key not in scope.meanings and name.lower().rstrip("*").endswith("figure"):
        key = "{figure}"  # A float of the class's own, such as `widefigure`.
    meaning = scope.meanings.get(key)
    if isinstance(meaning, Macro) and _HIDES.match(meaning.body):
        meaning = COMMANDS["cm@unread"]
    if isinstance(meaning, Macro) and opens_drawing(meaning.body):
        read_drawing(machine, name)
        return
    scope.open(name)
    scope.assign("@currenvir", Macro(name))
    if hook := scope.body(command_name(f"cm@begin@{name}")):
        machine.run(hook)
    if isinstance(meaning, Builtin):
        meaning.run(machine, meaning.name)
    elif not (isinstance(meaning, Macro) and machine.expand_command(key, meaning)):
        machine.reader.options()


@COMMANDS.add("end")
def _end(machine: Machine, _: str) -> None:
    name = machine.word()
    if name == "document" and not machine.in_style_file:
        if last_words := machine.scope.body("cm@atend"):
            machine.scope.assign("cm@atend", None, everywhere=True)
            machine.run(last_words)
        raise Finished
    key = f"{{/{name}}}" if f"{{{name}}}" in machine.scope.meanings else f"end{name}"
    meaning = machine.scope.meanings.get(key)
    if isinstance(meaning, Macro):
        machine.reader.push(f"\\cm@close{{{name}}}")
        machine.expand_command(key, meaning)
    else:
        machine.close_group(name)


@COMMANDS.add("cm@close")
def _close(machine: Machine, _: str) -> None:
    machine.close_group(machine.reader.argument())


def _begin_document(machine: Machine) -> None:
    if machine.preamble is not None or machine.in_style_file or not machine.open_files:
        return
    # A file may leave `\begin{document}` to one that it inputs. That one's preamble then follows its own.
    sources = [machine.files.source(path) for path in machine.open_files]
    heads = [
        re.split(rf"\\(?:input|include)\b[^\n\\]{{0,200}}{re.escape(_stem(inner))}", source)[0]
        for source, inner in zip(sources, machine.open_files[1:], strict=False)
    ]
    machine.run(r"\cm@atbegin")
    machine.preamble = compilable(as_utf8("".join([*heads, _BEGIN_DOCUMENT.split(sources[-1])[0]])))
    machine.page.nodes[:] = [
        node for node in machine.page.nodes if isinstance(node, Box) and node.kind == "float"
    ]
    machine.scope.assign("cm@indocument", Macro(""), everywhere=True)
    _set_columns(machine, "")


def _stem(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".tex")


@COMMANDS.add("cm@setcolumns")
def _set_columns(machine: Machine, _: str) -> None:
    page = machine.scope.value("textwidth")
    page = page if page >= _NARROWEST_PAGE else _FALLBACK_TEXT_WIDTH
    column = (page - _COLUMN_GAP) / 2 if machine.scope.body("cm@columns") == "2" else page
    set_line_width(machine, page, "textwidth")
    set_line_width(machine, column, "columnwidth")


@COMMANDS.add(
    "{verbatim} {verbatim*} {Verbatim} {BVerbatim} {lstlisting} {minted} {comment} {filecontents} "
    "{filecontents*} {thebibliography} {CCSXML} {alltt} {verbatimwrite} {VerbatimOut} {tcblisting} cm@unread"
)
def _unread(machine: Machine, _: str) -> None:
    name = machine.scope.body("@currenvir")
    body = machine.reader.environment_body(name, nests=False)
    machine.close_group(name)
    if name == "lstlisting" and (label := re.match(r"\s*\[[^\n]{0,500}?label=\{?([^,\]}]+)", body)):
        machine.reader.push(f"{{\\refstepcounter{{lstlisting}}\\label{{{label[1]}}}}}")
    machine.emit(PAR if name == "thebibliography" else " ")


@COMMANDS.add("cm@exclude cm@include")
def _set_comment(machine: Machine, command: str) -> None:
    name = machine.word()
    meaning = COMMANDS["cm@unread"] if command == "cm@exclude" else Macro("")
    machine.scope.assign(f"{{{name}}}", meaning, everywhere=True)


@COMMANDS.add("setbox")
def _set_box(machine: Machine, _: str) -> None:
    """What goes into a box is printed only where the box is used."""
    name = read_name(machine)
    if machine.reader.match(_BOX_OPENING):
        machine.scope.open("{")
        machine.scope.box = machine.saved_boxes[name] = Box()


@COMMANDS.add("cm@titlefigures")
def _title_figures(machine: Machine, _: str) -> None:
    """Authors also put a teaser inside `\\title` or `\\author`."""
    for name in ("cm@authors", "cm@title"):
        if r"\caption" in machine.expand(machine.scope.body(name)):
            machine.reader.push(f"{{\\{name}}}")
