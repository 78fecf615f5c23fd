import re

import pytest
from msgspec.structs import replace

from qa_generation.computed.templates.grids import FAMILY
from storage.records.reading import Axis, Panel, Series
from tests.qa_generation.charts import AREA, changed
from tests.qa_generation.stating import check_keys, facts, names, reasons, says

COLUMNS = ("Maps", "News", "Code", "Mail")
ROWS = {"Ash": (0.31, 0.7, 0.12, 0.55), "Birch": (0.9, 0.1, 0.45, 0.3), "Cedar": (-0.2, 0.05, 0.8, 0.81)}


def grid(rows=ROWS, columns=COLUMNS, side=40):
    series = tuple(
        Series(
            name,
            "heatmap",
            None,
            tuple(zip(columns, values, strict=True)),
            boxes=tuple((side * c, side * r, side * c + side, side * r + side) for c in range(len(columns))),
        )
        for r, (name, values) in enumerate(rows.items())
    )
    return Panel(None, AREA, Axis(None, "category", columns), Axis(None, "category", tuple(rows)), series)


def along(name):
    if name in ROWS:
        return dict(zip(COLUMNS, ROWS[name], strict=True))
    return {row: values[COLUMNS.index(name)] for row, values in ROWS.items()}


def leader(fact):
    cells = along(names(fact)[-1])
    return (max if says(fact, "highest") else min)(cells, key=cells.get)


def count(fact):
    limit = float(re.search(r"than (\S+)", fact.question)[1])
    values = along(names(fact)[0]).values()
    assert limit not in values
    return str(sum((value > limit) == says(fact, "greater") for value in values))


def gap(fact):
    one, other, line = names(fact)
    return f"{abs(along(line)[one] - along(line)[other]):g}"


KEYS = {
    "cell_value": lambda fact: f"{along(names(fact)[0])[names(fact)[1]]:g}",
    "extreme_cell": leader,
    "look_across": lambda fact: f"{along(names(fact)[0])[leader(fact)]:g}",
    "cell_gap": gap,
    "count_cells": count,
}


@pytest.mark.parametrize("template", [template.name for template in FAMILY.templates])
def test_heat_map_keys(template):
    check_keys(facts(FAMILY, template, grid()), KEYS[template])


@pytest.mark.parametrize("template", ["extreme_cell", "look_across", "count_cells"])
def test_all_and_how_many_need_every_cell(template):
    for panel in (
        replace(grid(), complete=False),
        changed(grid(), 0, hidden=(1,)),
        changed(grid(), 0, name="\ufffd"),
    ):
        assert facts(FAMILY, template, panel) == []


def test_ties_and_the_diagonal_of_a_confusion_matrix_are_not_asked():
    matrix = grid({"Ash": (9, 1, 1), "Birch": (1, 8, 1), "Cedar": (1, 1, 7)}, columns=tuple(ROWS))
    for template in ("extreme_cell", "look_across", "cell_value"):
        assert facts(FAMILY, template, matrix) == []


def test_cells_too_small_to_read_are_declined():
    assert reasons(FAMILY, grid(side=4)) == ["too_small"]
