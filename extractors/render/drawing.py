"""Inline drawings to PDF, with pdflatex and the paper's own preamble."""

import os
import re
import tempfile
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from msgspec import Struct

from extractors.outline import Drawing, Preamble
from extractors.programs import PDFLATEX, locate, own_files, run
from extractors.render.files import vector_pdf
from storage.records.failures import Cause, Refusal

SPILL_ROOM = 72
"""Points of page around a drawing's box, for overlays and labels that stick out of it."""
MISSING_FILES = 200
"""How many times LaTeX is told to go on without a file that it asks for."""
MESSAGE_LENGTH = 200
"""Characters kept of TeX's error."""

_BEGINS, _ENDS = "chartmine: drawing begins", "chartmine: drawing ends"
_OPTIONS = ("-no-shell-escape", "-no-parse-first-line", "-interaction=scrollmode", "-recorder")
_ENVIRONMENT = {
    "openin_any": "p",
    "openout_any": "p",
    "max_print_line": "10000",
    "FORCE_SOURCE_DATE": "1",
    # Each of these would start a shell script to make a missing file.
    **dict.fromkeys(("MKTEXPK", "MKTEXTFM", "MKTEXMF", "MKTEXTEX", "MKTEXFMT"), "0"),
}
_JOB = "chartmine-drawing"
_ABSENT_CLASS = re.compile(r"File `[^'\n]{1,80}\.cls' not found")
_COMMENT = re.compile(r"(?<!\\)%.*")
_NAMED_LEGEND = re.compile(r"legend to name\s*=\s*\{?([\w:.-]+)")
_ERROR = re.compile(r"^! ?(.+)\n(.*)", re.MULTILINE)


class Compiled(Struct, frozen=True):
    pdf: bytes | None
    """The drawing is its first page."""
    error: str | None
    """TeX's first complaint about the drawing. With a PDF, it means that something may be missing."""


def compile_drawing(drawing: Drawing, root: Path, preamble: Preamble, scratch: Path) -> Compiled:
    """Tries the paper's class, then a plain one. Errors before the drawing are let pass."""
    own = _compile(_document(drawing, preamble.tex), drawing, root, preamble.folder, scratch)
    if own.error is None:
        return own
    plain = _document(drawing, f"\\chartminePlainClass\n{preamble.tex}")
    second = _compile(plain, drawing, root, preamble.folder, scratch)
    return own if own.pdf and second.error else second


def _document(drawing: Drawing, preamble: str) -> str:
    return "\n".join(
        (
            files(__package__).joinpath("drawing.tex").read_text(encoding="utf-8"),
            preamble,
            r"\begin{document}",
            drawing.setup,
            rf"\chartmineBegin{{{drawing.line_width:.3f}bp}}",
            f"{drawing.tex}%",
            r"\chartmineEnd",
            *(rf"\chartmineLegend{{{name}}}" for name in _legends_placed_elsewhere(drawing.tex)),
            rf"\chartmineShip{{{SPILL_ROOM}bp}}",
            r"\end{document}",
        )
    )


def _legends_placed_elsewhere(tex: str) -> list[str]:
    """The paper prints such a legend where it refers to the name. It is kept with its chart instead."""
    tex = _COMMENT.sub("", tex)
    return [name for name in dict.fromkeys(_NAMED_LEGEND.findall(tex)) if not _is_placed(name, tex)]


def _is_placed(name: str, tex: str) -> bool:
    return any(f"{command}{{{name}}}" in tex for command in ("ref", "ref*", "pgfplotslegendfromname"))


def _compile(document: str, drawing: Drawing, root: Path, folder: str, scratch: Path) -> Compiled:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        work = Path(name).resolve()
        job = work / _JOB
        job.with_suffix(".tex").write_text(document, encoding="utf-8", errors="replace")
        _convert_postscript(drawing, root, folder, work)
        output = _pdflatex(job, root, folder)
        if _needs_second_pass(job, output):
            output = _pdflatex(job, root, folder)
        _refuse_outside_reads(job, root, folder)
        if absent := _ABSENT_CLASS.search(output):  # TeX went on with no class, and so with no font sizes.
            return Compiled(None, absent[0])
        made = job.with_suffix(".pdf")
        _, _, since_beginning = output.partition(_BEGINS)
        during, ended, _ = since_beginning.partition(_ENDS)
        if ended and made.exists() and "Output written" in since_beginning:
            return Compiled(made.read_bytes(), _first_error(during))
        error = _first_error(since_beginning) or _first_error(output)
        return Compiled(None, error or "TeX ended before the drawing did")


def _pdflatex(job: Path, root: Path, folder: str) -> str:
    work = job.parent
    return run(
        PDFLATEX,
        (*_OPTIONS, f"-output-directory={work}", f"{_JOB}.tex"),
        work=work,
        source=root,
        folder=folder,
        environment={**_ENVIRONMENT, "TEXMFOUTPUT": str(work), "TEXINPUTS": f".:{work}:"},
        typed=b"\n" * MISSING_FILES,
    ).output


def _needs_second_pass(job: Path, output: str) -> bool:
    """References, named legends and the positions of `remember picture` all come from the first pass."""
    notes = job.with_suffix(".aux")
    noted = notes.read_bytes() if notes.exists() else b""
    return rb"\pgfsyspdfmark" in noted or (rb"\newlabel" in noted and "undefined references" in output)


def _convert_postscript(drawing: Drawing, root: Path, folder: str, work: Path) -> None:
    """Leaves each EPS picture's PDF where drawing.tex looks for it: TeX itself may not start Ghostscript."""
    for picture in drawing.pictures:
        file = Path(picture.file)
        if file.suffix == ".eps" and file.is_relative_to(folder):
            converted = work / file.relative_to(folder).with_name(f"{file.stem}-eps.pdf")
            converted.parent.mkdir(parents=True, exist_ok=True)
            converted.write_bytes(vector_pdf(root / file))


def _refuse_outside_reads(job: Path, root: Path, folder: str) -> None:
    """`openin_any` does not cover every primitive, and not every kernel has Landlock."""
    allowed = [path.resolve() for path in (root, job.parent, *own_files(locate(PDFLATEX)))]
    read: set[str] = set()
    with suppress(FileNotFoundError), job.with_suffix(".fls").open("rb") as record:
        read = {os.fsdecode(line[6:].rstrip(b"\n")) for line in record if line.startswith(b"INPUT ")}
    starts = tuple(f"{path}/" for path in allowed)
    if not all(f"{(root / folder / name).resolve()}/".startswith(starts) for name in read):
        raise Refusal(Cause.UNSAFE_PATH, "it reads a file outside the paper")


def _first_error(output: str) -> str | None:
    error = _ERROR.search(output)
    if error is None:
        return None
    message, context = error.groups()
    if message.startswith("Undefined control sequence") and (name := re.search(r"\\[^\\\s]+\s*$", context)):
        message = f"Undefined control sequence {name[0].strip()}"
    return message[:MESSAGE_LENGTH]
