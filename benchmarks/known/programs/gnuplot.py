"""Draws with gnuplot, through Cairo or as PostScript."""

import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.known.chart import NOTE, Chart, Plot, Scale, day, floors, shift
from extractors.render import vector_pdf

DASHES = {"solid": "1", "dashed": "2", "dotted": "3", "dashdot": "4"}
POINTS = {"plus": 1, "cross": 2, "square": 4, "circle": 6, "triangle": 8, "diamond": 12}
"""Each hollow symbol is followed by its filled one."""
FORMATS = {"plain": "% h", "percent": "%g%%", "si": "%.1s%c"}
KEYS = {"none": "off", "inside": "top right", "right": "outside right top", "top": "above"}


def draw(charts: Sequence[Chart], folder: Path) -> None:
    _run(charts, folder, "pdfcairo font 'sans,{font}'", "pdf")


def draw_eps(charts: Sequence[Chart], folder: Path) -> None:
    # The terminal halves the size of fonts in EPS.
    _run(charts, folder, "postscript eps color font 'Helvetica,{double}'", "eps")
    for number in range(len(charts)):
        (folder / f"{number}.pdf").write_bytes(vector_pdf(folder / f"{number}.eps"))


def _run(charts: Sequence[Chart], folder: Path, terminal: str, suffix: str) -> None:
    lines = []
    for number, chart in enumerate(charts):
        device = terminal.format(font=chart.font + 2, double=2 * chart.font)
        lines += [
            f"set term {device} size {chart.size[0]},{chart.size[1]}",
            f"set output '{number}.{suffix}'",
        ]
        lines.append(f"set multiplot layout {len(chart.plots) // chart.columns},{chart.columns}")
        for plot in chart.plots:
            lines += _plot(chart, plot)
        lines += ["unset multiplot", "unset output", "reset"]
    (folder / "charts.gp").write_text("\n".join(lines) + "\n")
    subprocess.run(["gnuplot", "charts.gp"], cwd=folder, check=True)


def _place(scale: Scale, value: float) -> str:
    return f'"{day(value)}"' if scale.kind == "date" else str(value)


def _scale(name: str, scale: Scale, color: str) -> Iterator[str]:
    yield f"set {name}label '{scale.label}' tc rgb '{color}'; set {name}tics tc rgb '{color}'"
    if scale.kind == "date":
        yield "set xdata time; set timefmt '%Y-%m-%d'; set format x '%b %Y'; set xtics rotate by 45 right"
    elif scale.kind == "log":
        yield f"set logscale {name}" + (f"; set format {name} '10^{{%T}}'" if len(scale.label) % 2 else "")
    else:
        yield f"set format {name} '{FORMATS[scale.notation]}'"
    low, high = scale.limits
    if scale.kind == "log":
        # Else rounding may put a point at the limit out of range, and gnuplot then draws no error bar for it.
        low, high = low * (low / high) ** 1e-10, high * (high / low) ** 1e-10
    yield f"set {name}range [{_place(scale, low)}:{_place(scale, high)}]"
    if scale.ticks:
        ticks = ", ".join(f"'{label}' {tick}" for tick, label in zip(scale.ticks, scale.labels, strict=True))
        yield f"set {name}tics ({ticks})"


def _plot(chart: Chart, plot: Plot) -> Iterator[str]:
    keyed = plot is chart.plots[-1 if chart.legend == "right" else 0] and plot.mark != "heatmap"
    key = KEYS[chart.legend if keyed else "none"]
    if key != "off":
        key = "on " + key + ["", " box opaque", " reverse Left"][chart.style % 3]
    yield f"set title '{plot.title}'; set key {key}; unset arrow; unset label"
    yield from _scale("x", plot.x, "black")
    yield from _scale("y", plot.y, plot.series[0].color if plot.y2 else "black")
    if plot.y2:
        yield from ("set ytics nomirror", *_scale("y2", plot.y2, plot.series[1].color))
    elif chart.style % 4 == 0:
        yield "set border 3; set xtics nomirror out; set ytics nomirror out"
    if chart.grid and plot.mark != "heatmap":
        yield "set grid"
    if plot.reference is not None:
        level = f"first {plot.reference}"
        yield f"set arrow from graph 0, {level} to graph 1, {level} nohead dt 2 lc rgb 'grey50'"
    if plot.note:
        first, middle = plot.series[0], len(plot.series[0].xs) // 2
        start = f"{_place(plot.x, plot.note[0])},{plot.note[1]}"
        yield f"set label '{NOTE}' at {start} right"
        yield f"set arrow from {start} to {_place(plot.x, first.xs[middle])},{first.ys[middle]}"
    for index in range(len(plot.series)):
        yield from (f"$d{index} << END", *_rows(plot, index), "END")
    if plot.mark == "heatmap":
        yield "set palette defined (0 'white', 1 'orange'); set xrange [-0.5:*] noextend"
    yield "plot " + ", ".join(part for i in range(len(plot.series)) for part in _clauses(chart, plot, i))


def _rows(plot: Plot, index: int) -> Iterator[str]:
    """Position, value, spread and floor, and then a box's quartiles, whiskers and outlier."""
    data = plot.series[index]
    offset = shift(plot, index)[0] if plot.mark in ("bar", "box") else 0
    for i, (x, y, start) in enumerate(zip(data.xs, data.ys, floors(plot, index), strict=True)):
        spread, box = data.errors or data.band, data.boxes[i] if data.boxes else None
        more = (*box.quartiles, *box.whiskers, *(box.outliers or ["NaN"])) if box else ()
        cells = (_place(plot.x, x + offset).strip('"'), y, spread[i] if spread else 0, start, *more)
        yield " ".join(map(str, cells))


def _clauses(chart: Chart, plot: Plot, index: int) -> Iterator[str]:
    data, width = plot.series[index], shift(plot, index)[1]
    use, color = f"$d{index} using 1:", f"lc rgb '{data.color}'"
    named = f"{color} title '{data.name}'"
    point = POINTS[data.marker or "plus"]
    symbol = f"pt {point + (chart.style % 2 if point > 2 else 0)} ps 0.7"
    line = f"dt {DASHES[data.dash]} lw {1 + chart.style % 2} {named}"
    fill = f"fs pattern {[0, 1, 4, 5, 2][data.hatch]}" if data.hatch else "fs solid 0.8 border lc 'black'"
    if data.band:
        yield f"{use}($2-$3):($2+$3) with filledcurves fs transparent solid 0.2 noborder {color} notitle"
    match plot.mark:
        case "line":
            kind = f"linespoints {symbol}" if data.marker else "lines"
            yield f"{use}2 axes x1y{1 + data.second} with {kind} {line}"
        case "step":
            yield f"{use}2 with steps {line}"
        case "scatter":
            yield f"{use}2 with points {symbol} {named}"
        case "bar" if plot.stacked:
            yield f"{use}($4+$2/2):({width / 2}):($2/2) with boxxyerror {fill} {named}"
        case "bar":
            yield f"{use}2:({width}) with boxes {fill} {named}"
        case "histogram":
            yield f"{use}2 with histeps {named}" if index else f"{use}2 with boxes {fill} {named}"
        case "area":
            yield f"{use}4:($4+$2) with filledcurves fs solid 1 {named}"
        case "box":
            yield f"{use}5:7:8:6:({0.8 * width}) with candlesticks whiskerbars {fill} {named}"
            yield f"{use}2:2:2:2:({0.8 * width}) with candlesticks lc 'black' notitle"
            yield f"{use}9 with points pt 6 ps 0.5 {color} notitle"
        case "heatmap":
            yield f"{use}({index}):(0.5):(0.5):2 with boxxyerror fs solid 1 lc palette"
            yield f"{use}({index}):(sprintf('%g', $2)) with labels"
    if data.errors:
        ink = "lc 'black'" if plot.mark == "bar" else color
        yield f"{use}2:3 with yerrorbars pt -1 {ink} notitle"
