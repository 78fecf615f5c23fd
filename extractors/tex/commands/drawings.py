"""Pictures that only TeX can draw. Their source is kept as written."""

import re

from extractors.outline import Drawing, Picture, Preamble
from extractors.tex.machine import Machine
from extractors.tex.macros import Macro
from extractors.tex.nodes import leaves
from extractors.tex.scope import Commands
from extractors.tex.source import compilable
from storage.records.failures import Problem

COMMANDS = Commands()

_ENVIRONMENTS = (
    "tikzpicture", "pgfpicture", "circuitikz", "tikzcd", "forest", "quantikz", "picture", "pspicture",
    "overpic", "Overpic", "dependency", "tikztimingtable", "sequencediagram", "bytefield", "ganttchart",
    "xy", "axopicture", "blochsphere", "venndiagram2sets", "venndiagram3sets", "msc",
)  # fmt: skip
_EDGE = re.compile(rf"\\(begin|end)\s*\{{(?:{'|'.join(_ENVIRONMENTS)})\}}")
_COMMAND = re.compile(r"\\([A-Za-z@]+)")
_INTERNAL_NAME = re.compile(r"\\[A-Za-z]*@[A-Za-z]")
_NODE_NAMED = re.compile(
    r"(?:node|coordinate|matrix|pic)\s*(?:\[[^;]{0,500}?\]\s*)?(?:at\s*\([^;()]{0,99}\)\s*)?\(([\w -]{1,40})\)"
    r"|\bname\s*=\s*([\w-]{1,40})"
)
_NODE_USED = re.compile(r"\(([\w -]{1,40})(?:\.[\w ]{1,20})?\)|\bof[ =]+([\w-]{1,40})")
_XY_SPACING = re.compile(r"[^{}]{0,100}")
_CURRENT_FOLDER = re.compile(r"\\currfiledir\b\s*")
_READS_FILES = frozenset({"includegraphics", "cm@graphics", "epsfig", "psfig", "input"})
_SETUP_ARGUMENTS = {
    "tikzset": 1, "pgfplotsset": 1, "pgfkeys": 1, "usetikzlibrary": 1, "usepgfplotslibrary": 1,
    "pgfdeclarelayer": 1, "pgfsetlayers": 1, "pgfplotstableset": 1, "newsavebox": 1, "ctikzset": 1,
    "colorlet": 2, "pgfplotstableread": 2, "pgfplotscreateplotcyclelist": 2, "pgfmathsetlengthmacro": 2,
    "settowidth": 2, "settoheight": 2, "pgfdeclareimage": 2, "definecolor": 3, "pgfmathdeclarefunction": 3,
}  # fmt: skip
"""Commands that matter only to later drawings, and how many arguments each takes."""
_MAX_SETUP_DEFINITIONS = 2_000
"""The latest this many go with a drawing."""
_MAX_EARLIER_DRAWINGS = 4
"""That are drawn unseen before one, for the nodes that they name."""


def opens_drawing(body: str) -> bool:
    """Does an author's environment start a drawing that its end code finishes?"""
    edges = _EDGE.findall(body)
    return edges.count("begin") > edges.count("end")


def read_drawing(machine: Machine, name: str) -> None:
    body = machine.reader.environment_body(name)
    tex = f"\\begin{{{name}}}{body}\\end{{{name}}}"
    if _INTERNAL_NAME.search(body) and name in ("pgfpicture", "picture"):
        tex = f"\\makeatletter{tex}"  # As the files that matplotlib and gnuplot write do, before it.
    emit_drawing(machine, tex, body)


@COMMANDS.add(" ".join(f"{{{name}}}" for name in _ENVIRONMENTS))
def _environment(machine: Machine, name: str) -> None:
    machine.close_group(name)
    if name != "overpic":
        read_drawing(machine, name)
        return
    options, file = machine.reader.optional() or "", machine.reader.argument()
    overlay = machine.reader.environment_body(name)
    content = f"\\cm@graphics[{options}]{{{file}}}"
    if overlay.strip():
        emit_drawing(
            machine, f"\\begin{{overpic}}[{options}]{{{file}}}{overlay}\\end{{overpic}}", content + overlay
        )
    else:
        machine.reader.push(content)


@COMMANDS.add("tikz xymatrix Qcircuit Qcircuit@C Qcircuit@R feynmandiagram")
@COMMANDS.add(" ".join(f"xymatrix@{letter}" for letter in ("", *"CRMLWH")))
def _inline(machine: Machine, command: str) -> None:
    reader = machine.reader
    options = "".join(f"[{option}]" for option in reader.options())
    # We read `@` as a letter, so the first of xy's spacing options may have joined the command's name.
    if ("@" in command or reader.peek() == "@") and (spacing := reader.match(_XY_SPACING)):
        options += spacing[0]
    body = f"{{{reader.argument()}}}" if reader.peek() == "{" else f"{reader.until(';') or ''};"
    emit_drawing(machine, f"\\{command}{' ' * ('@' not in command)}{options}{body}", body)


@COMMANDS.add("stackinset")
def _inset(machine: Machine, command: str) -> None:
    arguments = [machine.reader.argument() for _ in range(6)]
    tex = f"\\{command}" + "".join(f"{{{argument}}}" for argument in arguments)
    if places_files(machine, arguments[5]):
        emit_drawing(machine, tex, arguments[4] + arguments[5])
    else:
        machine.reader.push(arguments[5])


def emit_drawing(machine: Machine, tex: str, content: str) -> None:
    """`content` is the part of `tex` that may place graphics files."""
    # The drawing is compiled away from the file that holds it.
    tex = _CURRENT_FOLDER.sub(lambda match: machine.expand(match[0]), tex)
    placed = list(leaves(machine.typeset(content).nodes)) if places_files(machine, content) else []
    pictures = tuple(dict.fromkeys(node for node in placed if isinstance(node, Picture)))
    preamble = None if machine.preamble is None else Preamble(machine.preamble, machine.folder)
    tex, width = compilable(tex), round(machine.scope.value("linewidth"), 3)
    machine.emit(Drawing(tex, width, pictures, _setup(machine), preamble, _naming_drawings(machine, tex)))
    for node in placed:
        if isinstance(node, Problem):
            machine.emit(node)


def _naming_drawings(machine: Machine, tex: str) -> tuple[str, ...]:
    """TikZ's node names are global. Gives the drawings that last set those which `tex` only uses."""
    machine.budget.spend(len(tex))
    named, used = (
        dict.fromkeys("".join(groups).strip() for groups in pattern.findall(tex))
        for pattern in (_NODE_NAMED, _NODE_USED)
    )
    sources = dict.fromkeys(machine.scope.body(f"cm@node {name}") for name in used if name not in named)
    for name in named:
        machine.scope.assign(f"cm@node {name}", Macro(tex), everywhere=True)
    return tuple(filter(None, sources))[:_MAX_EARLIER_DRAWINGS]


def places_files(machine: Machine, content: str) -> bool:
    """Most drawings place none, and need not be run."""
    seen: set[str] = set()
    waiting = [content]
    while waiting:
        machine.budget.spend(len(waiting[-1]), 1)
        names = set(_COMMAND.findall(waiting.pop())) - seen
        if names & _READS_FILES:
            return True
        seen |= names
        waiting += filter(None, map(machine.scope.body, sorted(names)))
    return False


def _setup(machine: Machine) -> str:
    lines: list[str] = []
    setup = machine.scope.setup
    while setup and len(lines) < _MAX_SETUP_DEFINITIONS:
        lines.append(setup.tex)
        setup = setup.earlier
    lines.reverse()
    if folder := machine.scope.body("cm@import").rstrip("/"):
        lines.append(f"\\def\\input@path{{{{{folder}/}}}}\\def\\Ginput@path{{{{{folder}/}}}}")
    machine.budget.spend(sum(map(len, lines)))
    return "\n".join([r"\makeatletter", *lines, r"\makeatother"]) if lines else ""


@COMMANDS.add(" ".join(_SETUP_ARGUMENTS))
def _keep_for_drawings(machine: Machine, command: str) -> None:
    source = f"\\{command}" + "".join(f"[{option}]" for option in machine.reader.options())
    for _ in range(_SETUP_ARGUMENTS[command]):
        source += f"{{{machine.reader.argument()}}}"
    machine.remember(source)


@COMMANDS.add("tikzstyle")
def _tikz_style(machine: Machine, _: str) -> None:
    name = machine.reader.argument()
    operator = "+=" if machine.reader.take("+") else "="
    machine.reader.take("=")
    machine.remember(f"\\tikzstyle{{{name}}}{operator}[{machine.reader.optional() or ''}]")
