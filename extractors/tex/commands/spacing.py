"""The page's size, and the space and alignment that authors put among graphics."""

from extractors.outline import Flush, Space
from extractors.tex.machine import Machine
from extractors.tex.nodes import GAP
from extractors.tex.quantities import evaluate, read_glue, size
from extractors.tex.reader import key_values, split_outside_braces
from extractors.tex.scope import Commands, Register
from extractors.tex.source import PAR

COMMANDS = Commands()

_FLUSH: dict[str, Flush] = {"cm@centering": "center", "cm@raggedright": "left", "cm@raggedleft": "right"}
_PAPER_WIDTHS = {"a4paper": 595.276, "a5paper": 419.528, "b5paper": 498.898, "letterpaper": 612}
"""Points."""
_DEFAULT_SHARE = 0.7
"""Of the paper's width: what `geometry` gives the text when nothing says otherwise."""


def _emit(machine: Machine, space: Space) -> None:
    """Running text has no use for it."""
    if machine.scope.value("cm@boxdepth"):
        machine.emit(space)


@COMMANDS.add("cm@hspace")
def _across(machine: Machine, _: str) -> None:
    source = machine.reader.argument()
    fills = "fill" in source or r"\stretch" in source
    _emit(machine, Space(0 if fills else round(evaluate(machine, source) or 0, 3), fills=fills))
    machine.emit(GAP)


@COMMANDS.add("cm@vspace")
def _down(machine: Machine, _: str) -> None:
    _emit(machine, Space(down=round(evaluate(machine, machine.reader.argument()) or 0, 3)))


@COMMANDS.add("hskip vskip")
def _skip(machine: Machine, command: str) -> None:
    length = round(read_glue(machine) or 0, 3)
    machine.emit(PAR if command == "vskip" else " ")
    _emit(machine, Space(down=length) if command == "vskip" else Space(length))


@COMMANDS.add(" ".join(_FLUSH))
def _flush(machine: Machine, command: str) -> None:
    machine.scope.box.flush = _FLUSH[command]


@COMMANDS.add("cm@geometry")
def _geometry(machine: Machine, _: str) -> None:
    """Takes every option given to the `geometry` package so far."""
    keys = key_values(machine.expand(machine.reader.argument()))

    def length(*names: str, item: int = 0) -> float | None:
        """The last of these options counts. Some hold a pair."""
        values = [split_outside_braces(value) for key, value in keys.items() if key in names]
        return size(machine, values[-1][min(item, len(values[-1]) - 1)]) if values else None

    named = [_PAPER_WIDTHS[name] for name in (*keys, keys.get("paper", "")) if name in _PAPER_WIDTHS]
    paper = length("paperwidth", "papersize") or (named[-1] if named else machine.scope.value("paperwidth"))
    left = length("left", "lmargin", "inner", "margin", "hmargin")
    right = length("right", "rmargin", "outer") or length("hmargin", item=1) or length("margin")
    margins = (left or right or 0) + (right or left or 0)
    width = length("textwidth", "width", "text", "body", "total", "totalwidth") or (
        paper - margins if margins else paper * (length("scale", "hscale") or _DEFAULT_SHARE)
    )
    machine.scope.assign("textwidth", Register(round(width, 3)))
    if "twocolumn" in keys:
        machine.run(r"\def\cm@columns{2}")
