"""Inline drawings to PDF, with pdflatex and the paper's own preamble."""

import math
import os
import re
import tempfile
import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from extractors.outline import NAMED_LEGEND, Drawing, Picture, Preamble
from extractors.programs import PDFLATEX, locate, own_files, run
from extractors.render.files import file_pdf, read_graphic
from storage.records.failures import Cause, Refusal

SPILL_ROOM = 72
"""Points of page around a drawing's box, for overlays and labels that stick out of it."""
TOTAL_TIME = 60
"""Seconds on the clock for all runs of TeX on one drawing. A worker has longer for a graphic."""
FILE_LINE_WIDTH = 345
"""Points. `\\linewidth` for a figure file that is compiled on its own, as in LaTeX's `article`."""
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
_OUTPUT = "output"
_DOCUMENT = re.compile(r"\\(?:begin|end)\s*\{document\}")
_PLOTS = re.compile(r"axis\}|groupplot|\\pgfplots")
_PARENTS = re.compile(r"(?<![\w./])(?:\./)?(?:\.\./)+")
_DOWN_AND_UP = re.compile(r"(?<=[{/])[\w-]+/\.\./")
_ERROR = re.compile(r"^! ?(.+)\n(.*)", re.MULTILINE)


class Compiled(Struct, frozen=True):
    pdf: bytes | None
    """The drawing is its first page."""
    error: str | None
    """TeX's first complaint about the drawing. With a PDF, it means that something may be missing."""
    has_sound_preamble: bool = False
    """TeX reached the drawing with no complaint, so another class would not help."""


class _Job(Struct, frozen=True):
    """What every run of TeX on one drawing shares."""

    root: Path
    folder: str
    scratch: Path | None
    deadline: float
    """On the monotonic clock."""
    pictures: tuple[Picture, ...] = ()


def compile_drawing(drawing: Drawing, root: Path, preamble: Preamble, scratch: Path | None) -> Compiled:
    """Tries the paper's class, then a plain one. Errors before the drawing are let pass."""
    preamble = drawing.preamble or preamble
    job = _Job(root, preamble.folder, scratch, time.monotonic() + TOTAL_TIME, drawing.pictures)
    # Node names are matched by their look, so the earlier drawings are run only after an error.
    needs_legend = r"\pgfplotslegendfromname" in drawing.tex
    own = _compile(_document(drawing if needs_legend else replace(drawing, earlier=()), preamble.tex), job)
    if own.error and drawing.earlier and not needs_legend:
        own = _compile(_document(drawing, preamble.tex), job)
    if own.error is None or own.has_sound_preamble:
        return own
    try:
        second = _compile(_document(drawing, f"\\chartminePlainClass\n{preamble.tex}"), job)
    except Refusal as refusal:
        if own.pdf and refusal.problem.cause == Cause.TIMEOUT:
            return own
        raise
    return own if own.pdf and second.error else second


def compile_file(path: Path) -> bytes:
    """The PDF of a `standalone` document, or of a bare TikZ or PGF picture. Raises `Refusal`.

    TeX may read only the file's folder. The page has `SPILL_ROOM` of white around the picture.
    """
    text = read_graphic(path).decode(errors="replace")
    parts = _DOCUMENT.split(_COMMENT.sub("%", text), maxsplit=2)
    if len(parts) > 1:
        preamble, body = f"\\chartmineStandalone\n{parts[0]}", parts[1]
    else:
        preamble = r"\chartmineBarePicture" + r"\chartminePlots" * bool(_PLOTS.search(parts[0]))
        body = parts[0]
    drawing = Drawing(body.strip(), FILE_LINE_WIDTH, legends=_unplaced_legends(body))
    compiled = compile_drawing(drawing, path.parent, Preamble(preamble), None)
    if compiled.error or compiled.pdf is None:
        raise Refusal(Cause.TEX_ERROR, compiled.error or "")
    return compiled.pdf


def _unplaced_legends(tex: str) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(NAMED_LEGEND.findall(tex)) if f"{{{name}}}" not in tex)


def _document(drawing: Drawing, preamble: str) -> str:
    width = f"{drawing.line_width:.3f}bp"
    return "\n".join(
        (
            files(__package__).joinpath("drawing.tex").read_text(encoding="utf-8"),
            preamble,
            r"\begin{document}",
            drawing.setup,
            *(f"\\chartmineUnseen{{{width}}}{tex}\\chartmineEnd" for tex in drawing.earlier),
            rf"\chartmineBegin{{{width}}}",
            f"{drawing.tex}%",
            r"\chartmineEnd",
            *(rf"\chartmineLegend{{{name}}}" for name in drawing.legends),
            rf"\chartmineShip{{{SPILL_ROOM}bp}}",
            r"\end{document}",
        )
    )


def _compile(document: str, job: _Job) -> Compiled:
    with tempfile.TemporaryDirectory(dir=job.scratch) as name:
        work = Path(name).resolve()
        stem = work / _OUTPUT / _JOB
        stem.parent.mkdir()
        document = _with_parents_linked(document, job, work)
        stem.with_suffix(".tex").write_text(document, encoding="utf-8", errors="replace")
        _convert_postscript(job, stem.parent)
        output = _pdflatex(job, work)
        if _needs_second_pass(stem, output):
            output = _pdflatex(job, work)
        _refuse_outside_reads(stem, job.root, job.folder)
        if absent := _ABSENT_CLASS.search(output):
            return Compiled(None, absent[0])
        made = stem.with_suffix(".pdf")
        before, _, since_beginning = output.partition(_BEGINS)
        during, ended, _ = since_beginning.partition(_ENDS)
        if ended and made.exists() and "Output written" in since_beginning:
            return Compiled(made.read_bytes(), _first_error(during), _first_error(before) is None)
        error = _first_error(since_beginning) or _first_error(output)
        return Compiled(None, error or "TeX ended before the drawing did")


def _with_parents_linked(document: str, job: _Job, work: Path) -> str:
    """TeX refuses every `..`, so those that stay in the paper become links, beside the folder it writes in."""
    parents = Path(job.folder).parents

    def linked(match: re.Match[str]) -> str:
        levels = match[0].count("../")
        if levels > len(parents):
            return match[0]
        link = work / f"chartmine-up-{levels}"
        if not link.is_symlink():
            link.symlink_to((job.root / parents[levels - 1]).resolve())
        return f"{link.name}/"

    return _PARENTS.sub(linked, _DOWN_AND_UP.sub("", document))


def _pdflatex(job: _Job, work: Path) -> str:
    seconds = math.ceil(job.deadline - time.monotonic())
    if seconds < 1:
        raise Refusal(Cause.TIMEOUT, f"pdflatex ran for more than {TOTAL_TIME} s")
    output = work / _OUTPUT
    return run(
        PDFLATEX,
        (*_OPTIONS, f"-output-directory={output}", f"{_JOB}.tex"),
        work=work,
        source=job.root,
        folder=job.folder,
        environment={**_ENVIRONMENT, "TEXMFOUTPUT": str(output), "TEXINPUTS": f".:{output}:{work}:"},
        typed=b"\n" * MISSING_FILES,
        seconds=seconds,
    ).output


def _needs_second_pass(job: Path, output: str) -> bool:
    """References, named legends and the positions of `remember picture` all come from the first pass."""
    notes = job.with_suffix(".aux")
    noted = notes.read_bytes() if notes.exists() else b""
    return rb"\pgfsyspdfmark" in noted or (rb"\newlabel" in noted and "undefined references" in output)


def _convert_postscript(job: _Job, output: Path) -> None:
    """Leaves each EPS picture's PDF where drawing.tex looks for it: TeX itself may not start Ghostscript."""
    for picture in job.pictures:
        file = Path(picture.file)
        if file.suffix == ".eps" and file.is_relative_to(job.folder):
            converted = output / file.relative_to(job.folder).with_name(f"{file.stem}-eps.pdf")
            converted.parent.mkdir(parents=True, exist_ok=True)
            converted.write_bytes(file_pdf(job.root / file))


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
