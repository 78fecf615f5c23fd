"""The TeX scanner. An input is `main.tex`, then further files that each start with a line `%%FILE name`."""

import ast
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from benchmarks.fuzz import REPOSITORY
from extractors.tex import limits, machine, scan_paper
from extractors.tex.commands import BUILTINS
from storage.records.failures import Refusal

_FILE = re.compile(rb"\n%%FILE ((?:\w[\w.-]{0,40}/){0,3}\w[\w.-]{0,40})\n")
_DOCUMENT = b"\\documentclass{article}\\begin{document}%s\n%%%%FILE a.pdf\n"
_FIGURE = b"\\begin{figure}%s\\includegraphics{a}\\caption{%s}\\label{a}\\end{figure}See \\ref{a}."
_TEXTS = (".tex", ".sty", ".cls", ".tikz", ".pdf_tex", ".json", ".XXX")

# A hundredth of the real budget, so that endless loops do not take the time. What still takes long is unbudgeted.
limits.MAX_STEPS //= 100
limits.MAX_CHARACTERS //= 100
vars(machine)["MAX_EXPANSIONS"] //= 100


def seeds() -> Iterator[bytes]:
    for paper in [*REPOSITORY.glob("tests/cases/*/paper"), *REPOSITORY.glob("chartmine/samples/*")]:
        yield b"".join(
            b"\n%%%%FILE %s\n%s"
            % (bytes(file.relative_to(paper)), file.read_bytes() * (file.suffix in _TEXTS))
            for file in sorted(paper.rglob("*.*"))
            if file.is_file()
        )
    for test in REPOSITORY.glob("tests/extractors/tex/test_*.py"):
        for node in ast.walk(ast.parse(test.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and "\\" in node.value:
                tex = node.value.encode(errors="replace")
                yield _DOCUMENT % (tex if b"caption" in tex else _FIGURE % (tex, tex))


def tokens() -> Iterator[bytes]:
    prelude = "".join(path.read_text("utf-8") for path in REPOSITORY.glob("extractors/tex/prelude/*"))
    for name in sorted({*BUILTINS, *re.findall(r"\\([A-Za-z@]+)", prelude)}):
        command = rf"\begin{name}" if name.startswith("{") else f"\\{name} "
        yield from (command.encode(), command.encode() + b"{a}{2}")
    signs = r"{ } [ ] {} #1 ## $ & \\ ^^ ^ _ \x \x\x {0} {-1} 0pt 1e999 nan inf /0 ,..., `\ \"D800 ² ../ width= angle="
    yield from (
        *signs.replace('\\"', '"').encode().split(),
        b"9" * 12,
        b"0" * 64,
        b"9" * 64,
        b"\n\n",
        b"\n%%FILE a.tex\n",
    )


def _finite(value: object) -> bool:
    if isinstance(value, dict):
        return _finite(list(value.values()))
    if isinstance(value, list | tuple):
        return all(map(_finite, value))
    return not isinstance(value, float) or math.isfinite(value)


def check(data: bytes, scratch: Path) -> None:
    root = scratch / "paper"
    parts = [b"main.tex", *_FILE.split(data)]
    for name, content in zip(parts[::2], parts[1::2], strict=True):
        path = root / name.decode()
        with suppress(OSError):  # A file and a folder may share a name.
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    try:
        outline = scan_paper(root)
    except Refusal:
        return
    msgspec.json.encode(outline)  # Text that is not valid Unicode cannot be stored.
    assert _finite(msgspec.to_builtins(outline)), "a length is not finite"
    for name in (outline.main_file, *(name for figure in outline.figures for name in figure.files)):
        assert ".." not in Path(name).parts, "a file is outside the paper"
        assert (root / name).is_file(), "a file is not in the paper"
