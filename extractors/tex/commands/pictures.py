"""Graphics files: `\\includegraphics`, `\\epsfig` and how TeX finds what they name."""

import posixpath
import re

from extractors.outline import Picture
from extractors.tex.commands.inputs import file_name
from extractors.tex.files import is_outside
from extractors.tex.machine import Machine
from extractors.tex.quantities import evaluate, integer, size
from extractors.tex.reader import key_values
from extractors.tex.scope import Commands
from extractors.tex.source import hide
from storage.records.failures import Cause, Refusal

COMMANDS = Commands()

_EXTENSIONS = (
    ".pdf", ".png", ".jpg", ".mps", ".jpeg", ".PDF", ".PNG", ".JPG", ".JPEG", ".eps", ".ps", ".EPS", ".PS",
)  # fmt: skip
"""pdfTeX's order, then PostScript."""
_DRAWING_SUFFIXES = (".tikz", ".pgf")
"""The `tikzscale` package has `\\includegraphics` input these."""


def _find(machine: Machine, name: str) -> str:
    stem, suffix = posixpath.splitext(name)
    if suffix.lower() in _EXTENSIONS:
        # arXiv sources often hold only what epstopdf made of an EPS file.
        converted = [f"{stem}-eps-converted-to.pdf"] * (suffix == ".eps")
        names = [name, *converted, f"{name}.pdf", name]
    elif suffix == ".svg":
        names = [f"svg-inkscape/{posixpath.basename(stem)}_svg-tex.pdf", f"{stem}.pdf", name]
    else:
        declared = [each.strip() for each in machine.scope.body("Gin@extensions").split(",") if each.strip()]
        names = [name + each for each in (*declared, *_EXTENSIONS, "-eps-converted-to.pdf", ".tikz", "")]
    folders = machine.folders("Ginput@path")
    try:
        return machine.files.find(names, folders)
    except Refusal as refusal:
        listed = [folder for folder in folders if folder not in machine.folders()]
        if listed and all(map(is_outside, listed)):
            message = f"{name} is looked for in {listed[0]}, which is outside the paper's folder"
            raise Refusal(Cause.UNSAFE_PATH, message) from refusal
        raise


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
    if file.endswith(_DRAWING_SUFFIXES):
        machine.reader.push(f"\\cm@input{{{hide(posixpath.relpath(f'/{file}', f'/{machine.folder}'))}}}")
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


@COMMANDS.add("epsfig psfig epsfile")
def _epsfig(machine: Machine, _: str) -> None:
    keys = key_values(machine.expand(machine.reader.argument()))
    _place(machine, keys.get("file") or keys.get("figure", ""), keys)


@COMMANDS.add("special")
def _special(machine: Machine, _: str) -> None:
    """dvips places a file for `\\special{psfile=NAME hscale=PERCENT angle=DEGREES}`."""
    keys = dict(re.findall(r"(\w+) ?= ?(\S+)", machine.word().replace("PSfile", "psfile")))
    if "psfile" in keys:
        scale = f"{keys.get('hscale', 100)}/100"
        _place(machine, keys["psfile"], {"scale": scale, "angle": keys.get("angle", "0")})


@COMMANDS.add("BoxedEPSF")
def _boxed(machine: Machine, _: str) -> None:
    name, _, thousandths = machine.word().partition(" scaled")
    _place(machine, name, {"scale": f"{thousandths or 1000}/1000"})
