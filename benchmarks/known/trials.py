"""Draws charts, reads them back and grades the readings."""

import hashlib
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

import msgspec

from benchmarks.known.chart import Chart
from benchmarks.known.grade import Grade, grade
from benchmarks.known.invent import invent
from benchmarks.known.programs import PROGRAMS
from extractors.reading import read_graphics
from storage.records.geometry import PageView
from storage.records.reading import Reading


class Trial(msgspec.Struct, frozen=True):
    program: str
    chart: Chart
    file: Path
    reading: Reading
    grade: Grade

    @property
    def whole(self) -> bool:
        return self.reading.status == "read" and self.grade == Grade()

    @property
    def may_decline(self) -> bool:
        return "broken" in self.chart.features


def charts_for(name: str, seed: int, count: int, marks: Collection[str] = ()) -> list[Chart]:
    """A greater count adds to the charts of a smaller one."""
    program = PROGRAMS[name]
    chosen = [mark for mark in program.marks if not marks or mark in marks]
    return [invent(f"{name} {seed} {i}", chosen, program.lacks) for i in range(count if chosen else 0)]


def run_trials(name: str, charts: Sequence[Chart], folder: Path) -> list[Trial]:
    files = _drawn(name, charts, folder)
    readings = [read_graphics([(file.read_bytes(), PageView())])[0] for file in files]
    return [Trial(name, c, f, r, grade(c, r)) for c, f, r in zip(charts, files, readings, strict=True)]


def _drawn(name: str, charts: Sequence[Chart], folder: Path) -> list[Path]:
    """Files are named after their description and the code that draws them, and drawn only if absent."""
    program = PROGRAMS[name]
    code = program.source()
    digests = [hashlib.sha256(code + msgspec.json.encode(chart)).hexdigest()[:8] for chart in charts]
    files = [folder / f"{name}-{digest}.pdf" for digest in digests]
    if new := {file: chart for file, chart in zip(files, charts, strict=True) if not file.exists()}:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            program.draw(list(new.values()), Path(scratch))
            for number, (file, chart) in enumerate(new.items()):
                file.with_suffix(".json").write_bytes(msgspec.json.encode(chart))
                Path(scratch, f"{number}.pdf").replace(file)
    return files
