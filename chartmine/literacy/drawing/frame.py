"""What the charts share: size, colours, axes and legends."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from chartmine.literacy.records import Chart

SIZE, DPI = (800, 600), 100
STYLE: dict[str, Any] = {
    "font.size": 11,
    "figure.titlesize": 15,
    "axes.labelsize": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#d9d9d9",
    "legend.frameon": False,
}
# Okabe and Ito's, which stay apart under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")


def place(axes: Axes, left: int, bottom: int, width: int, height: int) -> None:
    """In pixels."""
    axes.set_position((left / SIZE[0], bottom / SIZE[1], width / SIZE[0], height / SIZE[1]))


def rule(axes: Axes, chart: Chart, *, slant: int = 0, upright_grid: bool = True) -> None:
    """Categories lie at 0, 1, 2 and so on. `slant` turns their names, in degrees."""
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label, ylim=(chart.y_ticks[0], chart.y_ticks[-1]))
    axes.set_yticks(chart.y_ticks)
    if chart.x_ticks:
        axes.set_xticks(chart.x_ticks)
        axes.set_xlim(chart.x_ticks[0], chart.x_ticks[-1])
    else:
        names = list(map(str, chart.positions))
        turned: dict[str, Any] = {"rotation": slant, "ha": "right", "va": "center", "rotation_mode": "anchor"}
        axes.set_xticks(range(len(names)), names, **(turned if slant else {}))
        axes.tick_params(axis="x", pad=7 if slant else 3.5)
        axes.set_xlim(-0.6, len(names) - 0.4)
    axes.grid(axis="both" if upright_grid else "y")


def legend(axes: Axes, handles: Sequence[Artist], names: Sequence[object], **style: Any) -> None:
    """To the right of the plot, with the last at the top, as in a stack."""
    labels = list(map(str, names))
    axes.legend(
        handles[::-1], labels[::-1], loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1.4, **style
    )


def box_of(axes: Axes, left: float, bottom: float, right: float, top: float, pad: float = 0) -> Bbox:
    """From the data's units. `pad` is in pixels."""
    return Bbox.from_extents(left, bottom, right, top).transformed(axes.transData).padded(pad)
