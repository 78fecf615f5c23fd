"""A paper whose data the tests know."""

from tests.command import write_paper
from tests.extractors.drawing import chart, pdf_of

TABLE = {
    "Ash": {"Maps": 12, "News": 83, "Code": 47},
    "Birch": {"Maps": 68, "News": 21, "Code": 88},
    "Cedar": {"Maps": 41, "News": 55, "Code": 15},
}


def bars(table=TABLE, note=None):
    figure, axes = chart()
    for number, (name, values) in enumerate(table.items()):
        axes.bar([place + 0.25 * (number - 1) for place in range(3)], values.values(), 0.25, label=name)
    axes.set(xticks=range(3), xticklabels=list(values), ylabel="Score", ylim=(0, 100), title=note)
    figure.legend(loc="outside right upper")
    return pdf_of(figure)


def paper(folder, note=None, subcaption="Scores"):
    """One figure: the bars above a subcaption, so that its image is composed."""
    body = (
        r"\begin{figure}\begin{subfigure}{0.8\textwidth}\includegraphics[width=\linewidth]{bars.pdf}"
        rf"\caption{{{subcaption}}}\end{{subfigure}}\caption{{Birch wins twice.}}\label{{f}}\end{{figure}}"
        "\n\n"
        r"Figure~\ref{f} shows that Birch wins on Maps and on Code."
    )
    return write_paper(folder, {"bars.pdf": bars(note=note)}, body)


def table_after(edit):
    """From a twin's `detail`."""
    one, other = edit.get("names", ("", ""))
    renamed = {one: other, other: one}
    return {
        renamed.get(name, name): {
            renamed.get(at, at): value * edit.get("factor", 1) for at, value in row.items()
        }
        for name, row in TABLE.items()
    }
