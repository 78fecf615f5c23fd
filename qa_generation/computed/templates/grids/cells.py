"""Printed numbers are exact, so wrong options are other numbers of the same grid and there is no tolerance."""

from decimal import Decimal
from itertools import combinations, pairwise
from random import Random

from qa_generation.computed.facts import BLANK, Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.templates.grids.lines import Grid, pick_value, write
from qa_generation.computed.templates.marks.chances import draw_count
from qa_generation.computed.view.labels import is_numeral, quoted

# More cells than this in a line are a test of patience.
_MOST_COUNTED = 15


def cell_value(grid: Grid, rng: Random) -> Fact | None:
    line = rng.choice(grid.lines)
    # The value is drawn first, or a sparse matrix's answer would be zero. The diagonal is known to be large.
    cells = [cell for cell in line.cells.values() if cell.row != cell.column]
    values = sorted({cell.value for cell in cells})
    pick = pick_value(value := rng.choice(values), values) if values else None
    if pick is None:
        return None
    cell = rng.choice([cell for cell in cells if cell.value == value])
    question = rng.choice(
        (f"what is the value in {cell.mention}", f"which number is printed in {cell.mention}")
    )
    return Fact(question, f"the value in {cell.mention} is {BLANK}", pick, "value", (cell.cited,))


def extreme_cell(grid: Grid, rng: Random) -> Fact | None:
    line, top = rng.choice(grid.lines), rng.random() < 0.5
    key, names = line.leader(top=top), tuple(name for name in line.cells if name != line.name)
    if key is None or len(names) < 2:
        return None
    degree = "highest" if top else "lowest"
    questions = (
        f"which {line.crossing} has the {degree} value in {line.mention}",
        f"in which {line.crossing} does {line.mention} reach its {degree} value",
    )
    claim = f"the {degree} value of {line.mention} is in {line.crossing} {quoted(BLANK)}"
    pick = Pick(key, names, ordered=all(map(is_numeral, names)))
    return Fact(rng.choice(questions), claim, pick, "argmax" if top else "argmin", line.cited)


def look_across(grid: Grid, rng: Random) -> Fact | None:
    line, top = rng.choice(grid.lines), rng.random() < 0.5
    other, leader = rng.choice(grid.alongside(line)), line.leader(top=top)
    if other is line or leader is None or leader not in other.cells:
        return None
    cell = other.cells[leader]
    pick = pick_value(cell.value, (one.value for one in other.cells.values()))
    where = f"the {line.crossing} where {line.mention} is {'highest' if top else 'lowest'}"
    subject = f"the value of {other.mention} in {where}"
    question = rng.choice((f"what is {subject}", f"which number does {other.mention} show in {where}"))
    operation = f"value_at_{'argmax' if top else 'argmin'}"
    return (
        Fact(question, f"{subject} is {BLANK}", pick, operation, (*line.cited, cell.cited)) if pick else None
    )


def cell_gap(grid: Grid, rng: Random) -> Fact | None:
    line = rng.choice(grid.lines)
    cells = {name: cell for name, cell in line.cells.items() if name != line.name}
    pairs = {
        abs(cells[one].value - cells[other].value): (one, other)
        for one, other in combinations(rng.sample(list(cells), min(len(cells), _MOST_COUNTED)), 2)
        if cells[one].value != cells[other].value
    }
    pick = pick_value(gap := rng.choice(list(pairs)), pairs) if pairs else None
    if pick is None:
        return None
    one, other = pairs[gap]
    both = f"{line.crossing}s {quoted(one)} and {quoted(other)}"
    subject = f"the absolute difference between {both} in {line.mention}"
    question = rng.choice((f"what is {subject}", f"by how much do {both} differ in {line.mention}"))
    return Fact(
        question, f"{subject} is {BLANK}", pick, "abs_difference", (cells[one].cited, cells[other].cited)
    )


def _between(low: Decimal, high: Decimal) -> Decimal:
    """The roundest number strictly between the two."""
    middle = (low + high) / 2
    digits = -max(abs(low), abs(high)).adjusted()
    while not low < round(middle, digits) < high:
        digits += 1
    return round(middle, digits)


def count_cells(grid: Grid, rng: Random) -> Fact | None:
    lines, above = grid.alongside(rng.choice(grid.lines)), rng.random() < 0.5
    values = sorted({cell.value for line in lines for cell in line.cells.values()})
    if len(values) < 2:
        return None
    limit = _between(*rng.choice(list(pairwise(values))))
    countable = (line for line in lines if line.whole and len(line.cells) <= _MOST_COUNTED)
    counts = [
        (sum((cell.value > limit) == above for cell in line.cells.values()), line) for line in countable
    ]
    drawn = draw_count(counts, rng)
    if drawn is None:
        return None
    pick, line = drawn
    side = f"{'greater' if above else 'less'} than {write(limit)}"
    questions = (
        f"how many of the values in {line.mention} are {side}",
        f"in how many {line.crossing}s does {line.mention} show a value {side}",
    )
    claim = f"the number of values {side} in {line.mention} is {BLANK}"
    operation = f"count_{'above' if above else 'below'}({write(limit)})"
    return Fact(rng.choice(questions), claim, pick, operation, line.cited)


TEMPLATES = (
    Template(cell_value, "information_extraction", "retrieve_value"),
    Template(extreme_cell, "pattern_recognition", "find_extremum"),
    Template(look_across, "compositional_reasoning", "find_extremum", steps=2),
    Template(cell_gap, "compositional_reasoning", "make_comparisons", steps=2),
    Template(count_cells, "counting", "make_comparisons", steps=2),
)
