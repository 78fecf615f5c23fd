"""Floats, subfigures, captions, labels and references."""

from extractors.outline import Block
from extractors.tex.commands.boxes import column_shape, open_box, set_line_width
from extractors.tex.commands.counters import set_counter, step_counter
from extractors.tex.limits import MAX_FIGURES, Exhausted
from extractors.tex.machine import Machine
from extractors.tex.macros import Macro
from extractors.tex.nodes import REFERENCE_END, REFERENCE_START, Box, Caption, Target
from extractors.tex.quantities import size
from extractors.tex.reader import key_values
from extractors.tex.scope import Commands

COMMANDS = Commands()


@COMMANDS.add("cm@float")
def _float(machine: Machine, _: str) -> None:
    kind, width = machine.word(), size(machine, machine.reader.argument())
    open_box(machine, Box("float", Block((), width)))
    set_line_width(machine, width)
    machine.scope.assign("@captype", Macro(kind))
    # The first caption takes this target over, so labels before it or outside its minipage find it.
    machine.scope.target = Target(_printed_kind(kind))
    if machine.scope.value("c@subfigure"):
        _note_last_panel(machine)
    set_counter(machine, "subfigure", 0)


def _printed_kind(counter: str) -> str:
    """A float of the author's own, such as `suppfigure`, is a figure with another counter."""
    return "figure" if "fig" in counter.lower() and not counter.startswith("sub") else counter


def _note_last_panel(machine: Machine) -> None:
    """A continued float goes on lettering from here."""
    set_counter(machine, "lastpanel", machine.scope.value("c@subfigure"))


@COMMANDS.add("{subfigure} {subtable} {subcaptionblock}")
def _panel(machine: Machine, _: str) -> None:
    shape = column_shape(machine)
    open_box(machine, Box("panel", shape))
    set_line_width(machine, shape.width, "textwidth", "columnwidth")
    machine.scope.assign("@captype", Macro(_sub_kind(machine)))


@COMMANDS.add("cm@panel")
def _panel_from_arguments(machine: Machine, _: str) -> None:
    width = size(machine, machine.reader.argument())
    open_box(machine, Box("panel", Block((), width, align="bottom")))
    set_line_width(machine, width)
    machine.scope.assign("@captype", Macro(_sub_kind(machine)))


def _sub_kind(machine: Machine) -> str:
    return "sub" + _printed_kind(machine.scope.body("@captype").removeprefix("sub") or "figure")


@COMMANDS.add("caption cm@caption captionof subcaption")
def _caption(machine: Machine, command: str) -> None:
    reader = machine.reader
    is_numbered = not reader.take("*")
    kind = machine.word() if command == "captionof" else machine.scope.body("@captype").strip()
    kind = _sub_kind(machine) if command == "subcaption" else kind
    reader.optional()
    text = reader.argument()
    if is_numbered and kind:
        target = _number(machine, kind)
        shows_letter = machine.scope.body("cm@panelformat") != "empty"
        machine.emit(Caption(target, machine.typeset(text), shows_letter))
    elif kind.startswith("sub") or (kind == "figure" and machine.scope.box.kind != "float"):
        machine.emit(Caption(Target(_sub_kind(machine)), machine.typeset(text)))


@COMMANDS.add("phantomcaption phantomsubcaption")
def _phantom_caption(machine: Machine, command: str) -> None:
    kind = _sub_kind(machine) if "sub" in command else machine.scope.body("@captype")
    target = _number(machine, kind)
    if kind.startswith("sub"):
        machine.emit(Caption(target, None))


def _number(machine: Machine, counter: str) -> Target:
    kind = _printed_kind(counter)
    machine.figure_count += kind == "figure"
    if machine.figure_count > MAX_FIGURES:
        raise Exhausted(f"the document has more than {MAX_FIGURES:,} figures")
    if kind == "figure":
        _note_last_panel(machine)
    waiting = machine.scope.target
    target = step_counter(machine, counter)
    target.kind = kind
    if waiting.kind == kind and not waiting.number:
        waiting.number = target.number
        machine.scope.target = target = waiting
    return target


@COMMANDS.add("ContinuedFloat")
def _continued_float(machine: Machine, _: str) -> None:
    if not machine.reader.take("*"):
        kind = machine.scope.body("@captype")
        machine.reader.push(f"\\addtocounter{{{kind}}}{{-1}}\\setcounter{{subfigure}}{{\\c@lastpanel}}")


@COMMANDS.add("captionsetup")
def _caption_setup(machine: Machine, _: str) -> None:
    machine.reader.take("*")
    applies_to = "".join(machine.reader.options()) or machine.scope.body("@captype")
    keys = key_values(machine.reader.argument())
    if kind := keys.get("type"):
        machine.scope.assign("@captype", Macro(kind))
    if "subrefformat" in keys:
        machine.scope.assign("cm@subrefstyle", Macro("sub" if "parens" in keys["subrefformat"] else "letter"))
    if applies_to.startswith("sub") and "labelformat" in keys:
        machine.scope.assign("cm@panelformat", Macro(keys["labelformat"]))


@COMMANDS.add("label")
def _label(machine: Machine, _: str) -> None:
    machine.reader.optional()
    key = machine.word()
    machine.labels[key] = machine.scope.target
    machine.scope.target.labels.append(key)


@COMMANDS.add("cm@ref")
def _reference(machine: Machine, _: str) -> None:
    style, keys = machine.word(), machine.word()
    machine.emit(f"{REFERENCE_START}{style}:{keys}{REFERENCE_END}")


@COMMANDS.add("cm@relabel")
def _relabel(machine: Machine, _: str) -> None:
    """Gives what was numbered last another number, as `\\tag` does."""
    machine.scope.target.number = machine.word()
