"""One file for each kind of edit. Each plans it on a figure's sheets, or raises `UnfitError`."""

from collections.abc import Callable, Iterator, Sequence

from extractors.editing.changes import Changes
from extractors.editing.edits import category_swap, legend_removal, legend_swap, node_swap, recolor, rescale
from extractors.editing.sheet import Sheet
from storage.records.reading import Reading
from storage.records.variants import Edit, EditKind

Planner = Callable[[Edit, Sequence[Sheet], Sequence[Reading]], Iterator[list[Changes]]]
"""Gives the ways to make an edit, best first. Each has the changes to every sheet."""

PLANNERS: dict[EditKind, Planner] = {
    "legend_swap": legend_swap.plans,
    "category_swap": category_swap.plans,
    "legend_removal": legend_removal.plans,
    "recolor": recolor.plans,
    "rescale": rescale.plans,
    "node_swap": node_swap.plans,
}
