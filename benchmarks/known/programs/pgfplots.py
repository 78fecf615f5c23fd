"""Draws with pgfplots, all charts as the pages of one document."""

import subprocess
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pypdfium2

from benchmarks.known.chart import NOTE, Chart, Data, Plot, Scale, day, shift

PREAMBLE = r"""\documentclass[tikz,border=3pt]{standalone}
\usepackage{pgfplots}\pgfplotsset{compat=1.16}
\usetikzlibrary{patterns}\usepgfplotslibrary{dateplot,statistics}
\begin{document}"""
DASHES = {"solid": "solid", "dashed": "dashed", "dotted": "dotted", "dashdot": "dashdotted"}
MARKS = {
    "circle": "*",
    "square": "square*",
    "triangle": "triangle*",
    "diamond": "diamond*",
    "cross": "x",
    "plus": "+",
}
PATTERNS = ["", "north east lines", "north west lines", "crosshatch", "dots"]
LEGENDS = {
    "inside": "legend pos=north east",
    "right": "legend pos=outer north east",
    "top": "legend columns=2,legend style={at={(0.5,1.2)},anchor=south}",
}


def draw(charts: Sequence[Chart], folder: Path) -> None:
    lines = [PREAMBLE, *(line for chart in charts for line in _picture(chart)), r"\end{document}"]
    (folder / "charts.tex").write_text("\n".join(lines))
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "charts.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode:
        raise RuntimeError(result.stdout[-1000:])
    pages = pypdfium2.PdfDocument(folder / "charts.pdf")
    for number in range(len(charts)):
        single = pypdfium2.PdfDocument.new()
        single.import_pages(pages, [number])
        single.save(folder / f"{number}.pdf")


def _picture(chart: Chart) -> Iterator[str]:
    font = [r"\footnotesize", r"\small", r"\normalsize"][chart.font % 3] + r"\sffamily" * (
        chart.style % 5 == 0
    )
    yield rf"\begin{{tikzpicture}}[font={font}]"
    width = chart.size[0] / chart.columns
    height = chart.size[1] * chart.columns / len(chart.plots)
    for number, plot in enumerate(chart.plots):
        row, column = divmod(number, chart.columns)
        frame = f"scale only axis,width={width - 1:.2f}in,height={height - 1:.2f}in"
        frame += f",at={{({column * width:.2f}in,{-row * height:.2f}in)}}"
        keyed = plot is chart.plots[-1 if chart.legend == "right" else 0] and chart.legend != "none"
        yield from _axes(chart, plot, frame, keyed and plot.mark != "heatmap")
    yield r"\end{tikzpicture}"


def _axes(chart: Chart, plot: Plot, frame: str, keyed: bool) -> Iterator[str]:
    along, across = "yx" if plot.lying else "xy"
    for index, data in enumerate(plot.series):
        yield rf"\definecolor{{c{index}}}{{HTML}}{{{data.color[1:].upper()}}}"
    options = [frame, f"title={{{plot.title}}}", *_scale(along, plot.x), *_scale(across, plot.y)]
    options += _habits(chart, plot)
    if keyed:
        options.append(LEGENDS[chart.legend] + ",legend style={draw=none}" * (chart.style % 4 == 0))
    yield rf"\begin{{axis}}[{','.join(options)}]"
    for index, data in enumerate(plot.series):
        if data.second:
            yield rf"\addlegendimage{{{_line(data, index)}}}"
        else:
            yield from _series(plot, index)
    if keyed:
        yield rf"\legend{{{','.join(f'{{{data.name}}}' for data in plot.series)}}}"
    yield from _remarks(plot)
    yield r"\end{axis}"
    if plot.y2:
        options = [frame, *_scale("x", plot.x), *_scale("y", plot.y2), "axis y line*=right,hide x axis"]
        yield rf"\begin{{axis}}[{','.join(options)},yticklabel style=c1,ylabel style=c1]"
        yield from (*_series(plot, 1), r"\end{axis}")


def _habits(chart: Chart, plot: Plot) -> Iterator[str]:
    if plot.mark == "heatmap":
        yield "colormap={light}{color=(white) color=(orange)}" + ",colorbar" * chart.grid
        return
    if chart.grid:
        yield "grid=major" + ",grid style=dashed" * (chart.style % 2)
    if plot.y2:
        yield "axis y line*=left,yticklabel style=c0,ylabel style=c0"
    elif chart.style % 7 < 2:
        yield "axis lines=left" if chart.style % 7 else "axis lines*=left"
    if plot.mark == "bar":
        kind = ("xbar" if plot.lying else "ybar") + (" stacked" if plot.stacked else "=0pt")
        yield f"{kind},bar width={shift(plot, 0)[1]:.3f},log origin=infty"
    if plot.mark == "area":
        yield "stack plots=y,area style"


def _place(scale: Scale, value: float) -> str:
    return str(day(value) if scale.kind == "date" else value)


def _scale(name: str, scale: Scale) -> Iterator[str]:
    low, high = (_place(scale, limit) for limit in sorted(scale.limits))
    if scale.kind == "date":
        yield r"date coordinates in=x,xticklabel=\year-\month-\day,xticklabel style={rotate=30,anchor=north east}"
        yield f"date ZERO={low}"
    yield f"{name}label={{{scale.label}}},{name}min={low},{name}max={high}"
    if scale.limits[0] > scale.limits[1]:
        yield f"{name} dir=reverse"
    if scale.kind == "log":
        yield f"{name}mode=log"
    if scale.ticks:
        yield f"{name}tick={{{','.join(map(str, scale.ticks))}}},{name}ticklabels={{{','.join(scale.labels)}}}"
    if scale.notation == "percent":
        yield rf"{name}ticklabel={{\pgfmathprintnumber\tick\%}}"
    if scale.notation == "thousands":
        yield f"scaled {name} ticks=false,{name}ticklabel style={{/pgf/number format/fixed}}"


def _point(plot: Plot, x: float, y: float) -> str:
    return f"({y},{x})" if plot.lying else f"({_place(plot.x, x)},{y})"


def _add(options: str, points: Iterable[str], end: str = "") -> str:
    return rf"\addplot[{options}] coordinates {{{' '.join(points)}}}{end};"


def _line(data: Data, index: int) -> str:
    mark = MARKS[data.marker] if data.marker else "none"
    return f"c{index},thick,{DASHES[data.dash]},mark={mark},mark options=solid"


def _series(plot: Plot, index: int) -> Iterator[str]:
    data, color = plot.series[index], f"c{index}"
    points = [_point(plot, x, y) for x, y in zip(data.xs, data.ys, strict=True)]
    errors = ""
    if data.errors:
        points = [f"{point} +- ({more},{more})" for point, more in zip(points, data.errors, strict=True)]
        errors = ",error bars/.cd,{0} dir=both,{0} explicit".format("x" if plot.lying else "y")
    if data.band:
        rows = list(zip(data.xs, data.ys, data.band, strict=True))
        edge = [(x, y - more) for x, y, more in rows] + [(x, y + more) for x, y, more in rows[::-1]]
        yield _add(
            f"fill={color},draw=none,opacity=0.2,forget plot", (_point(plot, *point) for point in edge)
        )
    match plot.mark:
        case "line" | "step" | "scatter":
            kind = {"line": "", "step": ",const plot", "scatter": ",only marks"}[plot.mark]
            yield _add(_line(data, index) + kind + errors, points)
        case "bar":
            fill = f"pattern={PATTERNS[data.hatch]},pattern color" if data.hatch else "fill"
            yield _add(f"{fill}={color}{errors}", points)
        case "histogram":
            half = (data.xs[1] - data.xs[0]) / 2
            edges = [_point(plot, x - half, y) for x, y in zip(data.xs, data.ys, strict=True)]
            edges.append(_point(plot, data.xs[-1] + half, 0))
            yield _add(f"ybar interval,area legend,fill={color},fill opacity=0.5", edges)
        case "area":
            yield _add(f"fill={color}", points, r"\closedcycle")
        case "box":
            yield from _boxes(plot, index)
        case "heatmap" if index == 0:
            cells = [
                (x, row, y) for row, d in enumerate(plot.series) for x, y in zip(d.xs, d.ys, strict=True)
            ]
            options = f"matrix plot*,mesh/cols={len(data.xs)},point meta=explicit"
            yield _add(options, (f"({x},{row}) [{y}]" for x, row, y in cells))
            yield from (rf"\node at ({x},{row}) {{${y:g}$}};" for x, row, y in cells)


def _boxes(plot: Plot, index: int) -> Iterator[str]:
    data, (offset, width) = plot.series[index], shift(plot, index)
    for x, median, box in zip(data.xs, data.ys, data.boxes, strict=True):
        numbers = "lower quartile={},upper quartile={},lower whisker={},upper whisker={}"
        numbers = numbers.format(*box.quartiles, *box.whiskers)
        place = f"draw position={x + offset:.3f},box extend={0.8 * width:.3f}"
        options = f"boxplot prepared={{{numbers},median={median},{place}}},fill=c{index},mark=o,area legend"
        options += f",boxplot/draw direction={'x' if plot.lying else 'y'}" + ",forget plot" * (x > 0)
        yield _add(options, (f"(0,{value})" for value in box.outliers))


def _remarks(plot: Plot) -> Iterator[str]:
    if plot.reference is not None:
        start, end = (_point(plot, x, plot.reference)[1:] for x in plot.x.limits)
        yield rf"\draw[gray,dashed] (axis cs:{start} -- (axis cs:{end};"
    if plot.note:
        first, middle = plot.series[0], len(plot.series[0].xs) // 2
        start, end = _point(plot, *plot.note)[1:], _point(plot, first.xs[middle], first.ys[middle])[1:]
        yield rf"\draw[->] (axis cs:{start} node[left] {{{NOTE}}} -- (axis cs:{end};"
