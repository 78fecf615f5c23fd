"""One drawn chart: a random style, size and labelling around the marks of its type."""

import io
import zlib

import matplotlib as mpl
import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from classifiers.training.drawn.marks import MARKS, words
from storage.records.figures import ChartType

_STYLES = (
    "default", "classic", "ggplot", "bmh", "grayscale", "fivethirtyeight", "tableau-colorblind10",
    "seaborn-v0_8-whitegrid", "seaborn-v0_8-darkgrid", "seaborn-v0_8-ticks", "seaborn-v0_8-pastel",
)  # fmt: skip
_PROJECTIONS = {"radar": "polar", "3d": "3d"}


def draw(chart_type: ChartType, number: int) -> bytes:
    """A PNG."""
    rng = np.random.default_rng([zlib.crc32(chart_type.encode()), number])
    with matplotlib.style.context(["default", str(rng.choice(_STYLES))]):
        mpl.rcParams["font.family"] = str(rng.choice(["DejaVu Sans", "DejaVu Serif", "STIXGeneral"]))
        mpl.rcParams["axes.spines.top"] = mpl.rcParams["axes.spines.right"] = bool(rng.random() < 0.6)
        panels = int(rng.choice([1, 1, 1, 1, 2]))
        size = (rng.uniform(3.5, 6.5) * panels**0.7, rng.uniform(3, 4.5))
        figure = Figure(figsize=size, dpi=80, facecolor="white")
        FigureCanvasAgg(figure)
        figure.subplots_adjust(left=0.17 / panels, right=0.93, bottom=0.17, top=0.9, wspace=0.35)
        for panel in range(panels):
            axes = figure.add_subplot(1, panels, panel + 1, projection=_PROJECTIONS.get(chart_type))
            MARKS[chart_type](axes, rng)
            if rng.random() < 0.5:
                axes.set_title(" ".join(words(rng, 2)))
            if axes.name == "rectilinear" and chart_type != "pie" and rng.random() < 0.8:
                axes.set(xlabel=words(rng, 1)[0], ylabel=" ".join(words(rng, 2)))
            if axes.get_legend_handles_labels()[0] and chart_type != "pie" and rng.random() < 0.6:
                axes.legend(loc=int(rng.integers(1, 5)), fontsize="small")
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=80, facecolor="white")
    return png.getvalue()
