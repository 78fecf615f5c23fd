"""The optional programs, and the one confined way to run them."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from extractors import launcher
from storage.records.failures import Cause, Refusal

TIME_LIMIT = 60
"""Seconds on the clock for one run. A large pgfplots chart takes about a quarter of this."""
MEMORY_LIMIT = 1 << 30
"""Bytes of address space."""
FILE_LIMIT = 256 << 20
"""Bytes in any one file that a program writes, its own output among them."""
KEPT_OUTPUT = 1 << 20
"""Bytes kept from the end of what a program prints."""

_INSTALLED = ("bin", "lib*", "share", "texmf*")
"""The parts of an installation prefix that hold a program's code and data."""
_SYSTEM_FILES = (
    *("/lib", "/lib64", "/nix/store", "/dev/urandom", "/etc/ld.so.cache"),
    *("/etc/fonts", "/var/cache/fontconfig", "/etc/texmf", "/var/lib/texmf"),
    *("/etc/ghostscript", "/var/lib/ghostscript", "/etc/papersize"),
)


class Program(Struct, frozen=True):
    name: str
    """The executable."""
    unlocks: str
    install: str


GHOSTSCRIPT = Program(
    "gs", "EPS and PostScript graphics", "apt install ghostscript, or brew install ghostscript"
)
PDFLATEX = Program(
    "pdflatex",
    "inline TikZ and pgfplots drawings",
    "apt install texlive-latex-extra texlive-pictures cm-super, or brew install texlive",
)
POPPLER = Program(
    "pdftoppm", "PDF graphics that PDFium refuses", "apt install poppler-utils, or brew install poppler"
)
PROGRAMS = (GHOSTSCRIPT, PDFLATEX, POPPLER)


class MissingProgram(Refusal):
    """A refusal that installing `program` would mend."""

    def __init__(self, program: Program) -> None:
        super().__init__(
            Cause.MISSING_PROGRAM, f"{program.name} is needed for {program.unlocks}: {program.install}"
        )
        self.program = program

    def __reduce__(self) -> tuple[type["MissingProgram"], tuple[Program]]:
        return MissingProgram, (self.program,)


class Finished(Struct, frozen=True):
    status: int
    output: str


def locate(program: Program) -> Path:
    found = shutil.which(program.name)
    if found is None:
        raise MissingProgram(program)
    return Path(found).absolute()


def own_files(executable: Path) -> tuple[Path, ...]:
    """The files and folders that a program needs in order to run."""
    prefix = executable.resolve().parent.parent
    if prefix.name == "bin":  # TeX Live keeps its programs in bin/PLATFORM.
        prefix = prefix.parent
    prefixes = (prefix, Path("/usr"), Path("/usr/local"))
    installed = [path for prefix in prefixes for part in _INSTALLED for path in sorted(prefix.glob(part))]
    return (executable, *installed, *filter(Path.exists, map(Path, _SYSTEM_FILES)))


def confined_command(
    executable: Path,
    seconds: int | None = None,
    /,
    *,
    work: Path,
    source: Path | None = None,
    folder: str = "",
    **environment: str,
) -> list[str]:
    """The start of a command line that runs `executable` under the limits, as a child of this process.

    It may write in `work` and read `source`. It starts in `folder` of `source`, or else in `work`.
    """
    home = str(work.resolve())
    paper = (source or work).resolve()
    confinement = launcher.Confinement(
        executable=str(executable),
        folder=str(paper / folder),
        writable=home,
        readable=tuple(map(str, (paper, *own_files(executable)))),
        environment={
            "PATH": str(executable.parent),
            "HOME": home,
            "TMPDIR": home,
            "SOURCE_DATE_EPOCH": "946684800",
            **environment,
        },
        seconds=min(seconds or TIME_LIMIT, TIME_LIMIT),
        memory_bytes=MEMORY_LIMIT,
        file_bytes=FILE_LIMIT,
        parent=os.getpid(),
    )
    return [sys.executable, "-P", launcher.__file__, json.dumps(confinement)]


def run(
    program: Program,
    arguments: Sequence[str],
    *,
    work: Path,
    source: Path | None = None,
    folder: str = "",
    environment: Mapping[str, str] | None = None,
    typed: bytes = b"",
    seconds: int | None = None,
) -> Finished:
    """Runs a program under `confined_command`, with `typed` as its input. Refuses if a limit ends it."""
    command = confined_command(
        locate(program), seconds, work=work, source=source, folder=folder, **environment or {}
    )
    with tempfile.TemporaryFile(dir=work) as printed:
        status = subprocess.run(
            [*command, *arguments], input=typed, stdout=printed, stderr=subprocess.STDOUT, check=False
        ).returncode
        printed.seek(max(0, printed.seek(0, os.SEEK_END) - KEPT_OUTPUT))
        output = printed.read().decode(errors="replace")
    if status == -signal.SIGALRM:
        raise Refusal(Cause.TIMEOUT, f"{program.name} ran for more than {TIME_LIMIT} s")
    if status == -signal.SIGXFSZ:
        raise Refusal(Cause.OVER_LIMIT, f"{program.name} wrote more than {FILE_LIMIT >> 20} MB")
    if status < 0:
        raise Refusal(Cause.CRASH, f"{program.name} was ended by signal {-status}")
    for path in filter(None, (work, source)):
        output = output.replace(f"{path.resolve()}/", "")
    return Finished(status, output)
