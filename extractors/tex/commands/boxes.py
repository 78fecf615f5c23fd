"""Minipages, tabulars and the boxes that scale, turn or save their content."""

from typing import Literal

from msgspec.structs import replace

from extractors.outline import Block, Flush
from extractors.tex.commands.columns import read_columns
from extractors.tex.commands.definitions import read_name
from extractors.tex.commands.drawings import emit_drawing, places_files
from extractors.tex.limits import MAX_DEPTH, OverLimit
from extractors.tex.machine import Machine
from extractors.tex.nodes import Box, Caption, Node
from extractors.tex.quantities import evaluate, integer, size
from extractors.tex.reader import key_values
from extractors.tex.scope import Commands, Register

COMMANDS = Commands()

_ALIGNMENTS: dict[str, Literal["top", "center", "bottom"]] = {"t": "top", "b": "bottom"}
_FLUSH_ENVIRONMENTS: dict[str, Flush] = {"flushleft": "left", "flushright": "right"}
_FLUSH_LETTERS: dict[str, Flush] = {"l": "left", "r": "right"}
_MAX_SPAN = 100
"""Rows or columns of one cell."""


def set_line_width(machine: Machine, width: float | None, *also: str) -> None:
    if width:
        for name in ("linewidth", "hsize", *also):
            machine.scope.assign(name, Register(width))


def open_box(machine: Machine, box: Box) -> None:
    """Sends output to `box` until the current group ends."""
    depth = machine.scope.value("cm@boxdepth") + 1
    if depth > MAX_DEPTH:
        raise OverLimit(f"boxes are nested more than {MAX_DEPTH} deep")
    machine.scope.assign("cm@boxdepth", Register(depth))
    box.flush = "left"
    machine.emit(box)
    machine.scope.box = box


def _fill(machine: Machine, box: Box) -> None:
    """Sets the next argument in `box`."""
    content = machine.reader.argument()
    with machine.inside(machine.scope.box):
        open_box(machine, box)
        set_line_width(machine, box.shape.width)
        machine.run(content)


def column_shape(machine: Machine) -> Block:
    """From the `[position][height][inner position]{width}` that comes next."""
    position = "".join(machine.reader.options()[:1]).strip()
    return Block((), size(machine, machine.reader.argument()), align=_ALIGNMENTS.get(position, "center"))


@COMMANDS.add("{minipage} {boxedminipage} {varwidth}")
def _minipage(machine: Machine, _: str) -> None:
    shape = column_shape(machine)
    open_box(machine, Box(shape=shape))
    set_line_width(machine, shape.width, "textwidth", "columnwidth")


@COMMANDS.add("parbox")
def _parbox(machine: Machine, _: str) -> None:
    _fill(machine, Box(shape=column_shape(machine)))


@COMMANDS.add("cm@lines")
def _lines(machine: Machine, _: str) -> None:
    open_box(machine, Box(shape=Block((), size(machine, r"\linewidth"))))
    machine.scope.box.flush = _FLUSH_ENVIRONMENTS.get(machine.scope.body("@currenvir"), "center")


@COMMANDS.add("cm@hbox")
def _hbox(machine: Machine, _: str) -> None:
    _fill(machine, Box())


@COMMANDS.add("cm@makebox")
def _make_box(machine: Machine, _: str) -> None:
    width, position = size(machine, machine.reader.argument()), machine.word()
    if not (width and machine.scope.body("@captype")):
        _fill(machine, Box())
        return
    # The inner box keeps the content on one line, and `\linewidth` as it is outside.
    with machine.inside(machine.scope.box):
        open_box(machine, Box(shape=Block((), width, align="bottom")))
        machine.scope.box.flush = _FLUSH_LETTERS.get(position, "center")
        _fill(machine, Box())


@COMMANDS.add("cm@raisebox")
def _raise(machine: Machine, _: str) -> None:
    source = machine.reader.argument()
    if not machine.scope.body("@captype"):
        _fill(machine, Box())
    elif "height" in source.replace("textheight", ""):  # The idiom for centring: minus half its own height.
        _fill(machine, Box(shape=Block(()), is_centred=True))
    else:
        _fill(machine, Box(shape=Block((), lift=round(evaluate(machine, source) or 0, 3))))


@COMMANDS.add("cm@tabular cm@array")
def _tabular(machine: Machine, command: str) -> None:
    """An array lays out graphics in a float. Elsewhere it is part of a formula, and so of the text."""
    is_formula = command == "cm@array" and not machine.scope.body("@captype")
    open_box(machine, Box("plain" if is_formula else "tabular"))


@COMMANDS.add("cm@tabularcolumns")
def _tabular_columns(machine: Machine, _: str) -> None:
    """Its arguments are the width of the tabular just opened, if it has one, and its columns."""
    width, letters = machine.reader.argument(), machine.reader.argument()
    if machine.scope.body("@captype").endswith("figure"):
        machine.scope.box.tabular_columns = read_columns(machine, letters, size(machine, width))


@COMMANDS.add("multicolumn")
def _multicolumn(machine: Machine, _: str) -> None:
    columns = integer(machine, machine.reader.argument())
    machine.reader.argument()
    _fill(machine, Box(columns=min(max(columns, 1), _MAX_SPAN)))


@COMMANDS.add("cm@multirow")
def _multirow(machine: Machine, _: str) -> None:
    rows = integer(machine, machine.reader.argument())
    _fill(machine, Box(rows=min(max(rows, -_MAX_SPAN), _MAX_SPAN) or 1))


@COMMANDS.add("resizebox")
def _resize(machine: Machine, _: str) -> None:
    machine.reader.take("*")
    width, height = (size(machine, machine.reader.argument()) for _ in range(2))
    _fill(machine, Box(shape=Block((), fit_width=width, fit_height=None if width else height)))


@COMMANDS.add("scalebox")
def _scale(machine: Machine, _: str) -> None:
    across = evaluate(machine, machine.reader.argument()) or 1
    down = evaluate(machine, machine.reader.optional() or "") or across
    content = machine.reader.argument()
    if min(across, down) < 0 and places_files(machine, content):  # A mirror image is left to TeX.
        emit_drawing(machine, f"\\scalebox{{{across}}}[{down}]{{{content}}}", content)
    else:
        machine.reader.push(f"{{{content}}}")
        _fill(machine, Box(shape=Block((), scale=round(abs(across), 3) or 1)))


@COMMANDS.add("rotatebox")
def _rotate(machine: Machine, _: str) -> None:
    machine.reader.optional()
    _fill(machine, Box(shape=Block((), angle=evaluate(machine, machine.reader.argument()) or 0)))


def _adjusted(machine: Machine) -> Box:
    keys = key_values(machine.reader.argument())
    shape = Block(
        (),
        size(machine, keys.get("minipage")),
        fit_width=size(machine, keys.get("width")),
        fit_height=size(machine, keys.get("height")),
        scale=size(machine, keys.get("scale")) or 1,
        angle=evaluate(machine, keys.get("angle") or keys.get("rotate", "")) or 0,
    )
    return Box(shape=shape, is_centred=keys.get("valign") in ("c", "m", "M"))


@COMMANDS.add("adjustbox")
def _adjust_box(machine: Machine, _: str) -> None:
    _fill(machine, _adjusted(machine))


@COMMANDS.add("{adjustbox}")
def _adjust_environment(machine: Machine, _: str) -> None:
    open_box(machine, _adjusted(machine))


@COMMANDS.add("sbox")
def _save_box(machine: Machine, _: str) -> None:
    name, content = read_name(machine), machine.reader.argument()
    machine.remember(f"\\sbox{{\\{name}}}{{{content}}}")
    machine.saved_boxes[name] = machine.typeset(content)


@COMMANDS.add("{lrbox}")
def _save_environment(machine: Machine, _: str) -> None:
    machine.scope.box = machine.saved_boxes[read_name(machine)] = Box()


@COMMANDS.add("usebox box copy unhbox unhcopy")
def _use_box(machine: Machine, _: str) -> None:
    if box := machine.saved_boxes.get(read_name(machine)):
        machine.emit(_copy(machine, box))


def _copy(machine: Machine, box: Box) -> Box:
    """Charged to the budget, because boxes that use one another twice grow exponentially."""
    machine.budget.spend(sum(len(node) for node in box.nodes if isinstance(node, str)), len(box.nodes) + 1)
    with machine.nested():
        nodes: list[Node] = [_copy(machine, node) if isinstance(node, Box) else node for node in box.nodes]
    if any(isinstance(node, Caption) for node in nodes):
        box.nodes = [node for node in box.nodes if not isinstance(node, Caption)]
    return replace(box, nodes=nodes)


@COMMANDS.add("cm@unprinted")
def _unprinted(machine: Machine, _: str) -> None:
    """Runs its argument for the labels in it."""
    machine.typeset(machine.reader.argument())
