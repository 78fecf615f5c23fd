"""Graphics files: `\\includegraphics`, `\\epsfig` and how TeX finds what they name."""

import posixpath
import re

from extractors.outline import Picture
from extractors.tex.commands.inputs import file_name
from extractors.tex.machine import Machine
from extractors.tex.quantities import evaluate, integer, size
from extractors.tex.reader import key_values
from extractors.tex.scope import Commands
from storage.records.failures import Refusal

COMMANDS = Commands()

_EXTENSIONS = (
    ".pdf", ".png", ".jpg", ".mps", ".jpeg", ".PDF", ".PNG", ".JPG", ".JPEG", ".eps", ".ps", ".EPS", ".PS",
)  # fmt: skip
"""pdfTeX's order, then PostScript."""


def _find(machine: Machine, name: str) -> str:
    stem, suffix = posixpath.splitext(name)
    if suffix.lower() in _EXTENSIONS:
        # arXiv sources often hold only what epstopdf made of an EPS file.
        names = [name, f"{stem}-eps-converted-to.pdf", name] if suffix == ".eps" else [name]
    else:
        declared = [each.strip() for each in machine.scope.body("Gin@extensions").split(",") if each.strip()]
        names = [name + each for each in (*declared, *_EXTENSIONS, "-eps-converted-to.pdf", "")]
    return machine.files.find(names, machine.folders("Ginput@path"))


def _edges(machine: Machine, source: str | None) -> tuple[float, float, float, float] | None:
    parts = re.findall(r"\{[^{}]*\}|[^\s{}]+(?: +(?:pt|bp|cm|mm|in|px)\b)?", machine.expand(source or ""))
    if len(parts) != 4:
        return None
    left, bottom, right, top = (round(evaluate(machine, part) or 0, 3) for part in parts)
    return left, bottom, right, top


def _place(machine: Machine, source: str, keys: dict[str, str]) -> None:
    try:
        file = _find(machine, file_name(machine, source))
    except Refusal as refusal:
        machine.report(refusal.problem)
        return
    order = [key for key in keys if key in ("width", "height", "totalheight", "angle")]
    picture = Picture(
        file,
        page=max(integer(machine, keys["page"]), 1) if "page" in keys else 1,
        trim=_edges(machine, keys.get("trim")),
        viewport=_edges(machine, keys.get("viewport")),
        clip=keys.get("clip", "false") != "false",
        angle=evaluate(machine, keys["angle"]) or 0 if "angle" in keys else 0,
        width=size(machine, keys.get("width") or keys.get("max width")),
        height=size(machine, keys.get("height") or keys.get("totalheight")),
        scale=size(machine, keys.get("scale")) or 1,
        keep_aspect=keys.get("keepaspectratio", "false") != "false",
        sized_before_turning="angle" in order[1:],
    )
    machine.emit(picture)


@COMMANDS.add("includegraphics cm@graphics")
def _include_graphics(machine: Machine, _: str) -> None:
    clip = "clip," * machine.reader.take("*")
    options = ",".join([machine.scope.body("cm@graphicskeys"), *machine.reader.options()])
    _place(machine, machine.reader.argument(), key_values(clip + machine.expand(options)))


@COMMANDS.add("epsfig psfig")
def _epsfig(machine: Machine, _: str) -> None:
    keys = key_values(machine.reader.argument())
    _place(machine, keys.get("file") or keys.get("figure", ""), keys)
