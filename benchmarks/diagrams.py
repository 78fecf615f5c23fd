"""Seeded random graphs, drawn by Graphviz, TikZ and matplotlib in varied styles."""

import io
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from pathlib import Path
from random import Random

from matplotlib.figure import Figure
from msgspec import Struct

from storage.records.geometry import PageView

NAMES = (
    "Input", "Encoder", "Decoder", "Loss", "Parser", "Cache", "Index", "Ranker", "Filter", "Output", "Conv 3x3",
    "Raw data", "Train model", "Valid?", "Query", "Store", "Merge", "Stage 2",
)  # fmt: skip
LABELS = ("yes", "no", "retry", "ok", "read", "push", "0.5", "fail")
COLUMNS, ROWS = 3, 3


class Box(Struct, frozen=True):
    text: str
    column: int
    row: int
    grouped: bool


class Arrow(Struct, frozen=True):
    source: int
    target: int
    label: str | None
    both: bool
    dashed: bool


class Diagram(Struct, frozen=True):
    """Arrows join neighbours on a grid, so that a program with no layout of its own can draw them."""

    seed: int
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]
    group: str = "Backend"


Drawn = tuple[bytes, PageView]


def invent(seed: int) -> Diagram:
    random = Random(seed)
    cells = random.sample(list(product(range(COLUMNS), range(ROWS))), random.randint(5, 9))
    framed, labelled = random.random() < 0.3, random.random() < 0.5
    names = random.sample(NAMES, len(cells))
    boxes = [Box(name, x, y, framed and x == 0) for name, (x, y) in zip(names, cells, strict=True)]
    pairs = [
        (i, j)
        for (i, a), (j, b) in combinations(enumerate(boxes), 2)
        if max(abs(a.column - b.column), abs(a.row - b.row)) == 1
    ]
    arrows = []
    for source, target in random.sample(pairs, min(len(pairs), random.randint(3, 9))):
        a, b = boxes[source], boxes[target]
        # Diagonals cross at their middles, where a label would belong to either.
        label = labelled and (a.column == b.column or a.row == b.row) and random.random() < 0.6
        both, dashed = random.random() < 0.1, random.random() < 0.2
        arrows.append(Arrow(source, target, random.choice(LABELS) if label else None, both, dashed))
    if random.random() < 0.2:
        top = min(range(len(boxes)), key=lambda index: boxes[index].row)
        arrows += [] if boxes[top].grouped else [Arrow(top, top, None, both=False, dashed=False)]
    return Diagram(seed, tuple(boxes), tuple(arrows))


def _dot(diagram: Diagram) -> Iterator[str]:
    pick = Random(diagram.seed).choice
    plain = all(arrow.label is None and arrow.source != arrow.target for arrow in diagram.arrows)
    splines = pick(["spline", "spline", "polyline", "ortho" if plain else "spline"])
    font = f'fontname="{pick(["Helvetica", "Times", "Courier"])}",fontsize={pick([10, 14, 18])}'
    style = pick(["solid", "filled", "rounded", "rounded,filled", "bold"])
    head = pick(["normal", "normal", "vee", "empty"])
    yield f"digraph {{ graph [rankdir={pick(['TB', 'LR', 'BT'])},splines={splines},nodesep=0.5,{font}];"
    yield f'node [{font},style="{style}",fillcolor="{pick(["lightblue", "white", "gold"])}"];'
    yield f"edge [{font},arrowhead={head},arrowtail={head},penwidth={pick([1, 1, 2])}];"
    for index, box in enumerate(diagram.boxes):
        shape = pick(["box", "box", "ellipse", "diamond", "cylinder", "hexagon", "doublecircle", "note"])
        text = box.text.replace(" ", pick([" ", r"\n"]))
        yield f'{index} [label="{text}",shape={shape}];'
    if members := [str(index) for index, box in enumerate(diagram.boxes) if box.grouped]:
        yield f'subgraph cluster {{ label="{diagram.group}"; {"; ".join(members)} }}'
    for arrow in diagram.arrows:
        options = f"dir={'both' if arrow.both else 'forward'},style={'dashed' if arrow.dashed else 'solid'}"
        label = f',label="{arrow.label}"' if arrow.label else ""
        yield f"{arrow.source} -> {arrow.target} [{options}{label}];"
    yield "}"


def graphviz(diagrams: Sequence[Diagram]) -> list[Drawn]:
    sources = ("\n".join(_dot(diagram)).encode() for diagram in diagrams)
    runs = (subprocess.run(["dot", "-Tpdf"], input=text, capture_output=True, check=True) for text in sources)
    return [(run.stdout, PageView()) for run in runs]


def _tikz_route(diagram: Diagram, arrow: Arrow, random: Random) -> str:
    a, b = diagram.boxes[arrow.source], diagram.boxes[arrow.target]
    if a is b:
        return "to[loop above]"
    corner_is_free = all((box.column, box.row) != (b.column, a.row) for box in diagram.boxes)
    if a.column != b.column and a.row != b.row and corner_is_free and random.random() < 0.5:
        return "-|"
    return random.choice(["--", "--", "to[bend left=15]"])


def _tikz_picture(diagram: Diagram) -> Iterator[str]:
    random = Random(diagram.seed)
    pick = random.choice
    tip = pick(["to", "latex", "stealth", "Stealth", "Latex", "{Triangle[open]}", "{Straight Barb}"])
    look = pick(["draw", "draw,fill=blue!15", "fill=orange!30", "draw,fill=white,drop shadow", "draw,double"])
    line = pick(["thin", "thick", "very thick", "thick,rounded corners", "shorten >=2pt,shorten <=2pt"])
    font = pick([r"\small", r"\sffamily", r"\large"])
    yield rf"\begin{{tikzpicture}}[x=4.2cm,y=-3.2cm,>={tip},font={font}]"
    for index, box in enumerate(diagram.boxes):
        shape = pick(["rectangle", "rounded corners", "ellipse", "diamond,aspect=2", "cylinder,aspect=0.3"])
        text = box.text.replace(" ", pick([" ", r"\\"]))
        yield rf"\node[{look},{shape},align=center] (n{index}) at ({box.column},{box.row}) {{{text}}};"
    if members := "".join(f"(n{index})" for index, box in enumerate(diagram.boxes) if box.grouped):
        yield rf"\node[draw,dashed,inner ysep=18pt,inner xsep=14pt,fit={members}] (g) {{}};"
        yield rf"\node[anchor=north west,inner sep=2pt] at (g.north west) {{{diagram.group}}};"
    for arrow in diagram.arrows:
        options = f"{line},{'<->' if arrow.both else '->'}{',dashed' if arrow.dashed else ''}"
        label = (
            f"node[{pick(['auto', 'fill=white', 'sloped,above'])}] {{{arrow.label}}}" if arrow.label else ""
        )
        yield rf"\draw[{options}] (n{arrow.source}) {_tikz_route(diagram, arrow, random)} {label} (n{arrow.target});"
    yield r"\end{tikzpicture}"


def tikz(diagrams: Sequence[Diagram]) -> list[Drawn]:
    lines = [
        r"\documentclass[tikz,border=6pt]{standalone}",
        r"\usetikzlibrary{arrows.meta,shapes.geometric,shadows,fit}\begin{document}",
        *(line for diagram in diagrams for line in _tikz_picture(diagram)),
        r"\end{document}",
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "graphs.tex").write_text("\n".join(lines))
        command = ["pdflatex", "-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "graphs.tex"]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        pdf = Path(folder, "graphs.pdf").read_bytes()
    return [(pdf, PageView(page)) for page in range(len(diagrams))]


def _figure(diagram: Diagram) -> bytes:
    pick = Random(diagram.seed).choice
    figure = Figure((7, 5))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.5, COLUMNS - 0.5), ylim=(ROWS - 0.5, -0.7))
    axes.set_axis_off()
    size, shrink, fill = pick([9, 11, 13]), pick([0, 2, 5]), pick(["white", "lightblue", "wheat"])
    styles = pick([("->", "<->"), ("-|>", "<|-|>"), ("simple", "<|-|>"), ("fancy", "<->")])
    patches = []
    for box in diagram.boxes:
        look = {"boxstyle": pick(["square", "round", "round4", "ellipse"]), "fc": fill}
        text = axes.text(box.column, box.row, box.text, size=size, ha="center", va="center", bbox=look)
        patches.append(text.get_bbox_patch() or text)
    if rows := [box.row for box in diagram.boxes if box.grouped]:
        top, bottom = min(rows) - 0.35, max(rows) + 0.25
        axes.fill([-0.4, 0.33, 0.33, -0.4], [top, top, bottom, bottom], fc="0.93", ec="0.4")
        axes.text(-0.38, top + 0.03, diagram.group, size=size, va="top")
    for arrow in diagram.arrows:
        a, b = diagram.boxes[arrow.source], diagram.boxes[arrow.target]
        bend = 0 if arrow.label else pick([0, 0, 0.15])
        props = {
            "arrowstyle": styles[arrow.both],
            "connectionstyle": f"arc3,rad={bend}",
            "linestyle": "--" if arrow.dashed else "-",
            "patchA": patches[arrow.source],
            "patchB": patches[arrow.target],
            "shrinkA": shrink,
            "shrinkB": shrink,
        }
        if a is b:
            props.update(arrowstyle="-|>", connectionstyle="arc3,rad=-2", shrinkA=0, shrinkB=0)
            axes.annotate("", (0.75, 1), (0.25, 1), xycoords=patches[arrow.source], arrowprops=props)
        else:
            axes.annotate("", (b.column, b.row), (a.column, a.row), arrowprops=props)
        if arrow.label:
            middle = (a.column + b.column) / 2 + 0.02, (a.row + b.row) / 2 - 0.02
            axes.text(*middle, arrow.label, size=size, va="bottom")
    out = io.BytesIO()
    figure.savefig(out, format="pdf")
    return out.getvalue()


def matplotlib(diagrams: Sequence[Diagram]) -> list[Drawn]:
    return [(_figure(diagram), PageView()) for diagram in diagrams]


class Program(Struct, frozen=True):
    draw: Callable[[Sequence[Diagram]], list[Drawn]]
    needs: str | None = None
    """The executable that it runs."""


PROGRAMS = {
    "graphviz": Program(graphviz, "dot"),
    "tikz": Program(tikz, "pdflatex"),
    "matplotlib": Program(matplotlib),
}
