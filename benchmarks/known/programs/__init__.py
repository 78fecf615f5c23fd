"""The plotting programs. Each module's `draw` writes `0.pdf`, `1.pdf` and so on into a folder."""

import shutil
import subprocess
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

from benchmarks.known.chart import Chart
from benchmarks.known.invent import MARKS
from storage.records.reading import Mark


class Program(Struct, frozen=True):
    module: str
    function: str = "draw"
    packages: tuple[str, ...] = ()
    probe: tuple[str, ...] = ()
    """A command that succeeds if the program is installed."""
    lacks: tuple[str, ...] = ()
    """The marks, features and legend places that are not drawn with it."""

    @property
    def marks(self) -> list[Mark]:
        return [mark for mark in MARKS if mark not in self.lacks]

    def installed(self) -> bool:
        if not all(map(find_spec, self.packages)) or (self.probe and not shutil.which(self.probe[0])):
            return False
        return not self.probe or subprocess.run(self.probe, capture_output=True, check=False).returncode == 0

    def source(self) -> bytes:
        files = sorted(Path(__file__).parent.glob(f"{self.module}.*"))
        return b"".join(file.read_bytes() for file in files)

    def draw(self, charts: Sequence[Chart], folder: Path) -> None:
        module = import_module(f"{__name__}.{self.module}")
        function: Callable[[Sequence[Chart], Path], None] = getattr(module, self.function)
        function(charts, folder)


_GNUPLOT, _GNUPLOT_LACKS = ("gnuplot", "--version"), ("pie", "lying", "thousands")
PROGRAMS = {
    "matplotlib": Program("mpl", packages=("matplotlib",)),
    "r": Program("r", "draw_base", probe=("Rscript", "--version")),
    "ggplot2": Program(
        "r",
        "draw_ggplot",
        probe=("Rscript", "-e", "find.package('ggplot2')"),
        lacks=("twin", "hatched", "unshared"),
    ),
    "gnuplot": Program("gnuplot", probe=_GNUPLOT, lacks=_GNUPLOT_LACKS),
    "gnuplot-eps": Program("gnuplot", "draw_eps", probe=_GNUPLOT, lacks=(*_GNUPLOT_LACKS, "band")),
    "pgfplots": Program("pgfplots", probe=("kpsewhich", "pgfplots.sty"), lacks=("pie", "si")),
    "seaborn": Program(
        "sns", packages=("seaborn",), lacks=("step", "area", "pie", "stacked", "errors", "hatched")
    ),
    "plotly": Program("plotly", packages=("plotly", "kaleido"), probe=("chromium", "--version")),
    "vega-lite": Program(
        "vega", packages=("vl_convert",), lacks=("hatched", "note", "box", "twin", "unshared")
    ),
    "calc": Program(
        "calc",
        packages=("xlsxwriter",),
        probe=("soffice", "--version"),
        lacks=(
            *("step", "histogram", "box", "heatmap", "panels", "unshared", "broken", "band", "date"),
            *("area", "reference", "note", "inside", "covered", "hatched", "errors"),
        ),
    ),
}
