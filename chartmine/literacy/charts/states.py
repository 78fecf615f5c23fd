"""The choropleth map."""

from chartmine.literacy import asking
from chartmine.literacy.dice import Dice
from chartmine.literacy.outlines import states
from chartmine.literacy.records import Chart, Mark, Sheet

# Square km from which a state shows its colour well around its label. Items are about no smaller one.
_LARGE = 75_000
_CLASSES, _CLASS_WIDTH = 5, 2


def choropleth(dice: Dice) -> Sheet:
    """One state alone is in the top class."""
    large = [state.label for state in states() if state.outline.area >= _LARGE]
    first = dice.between(1, 3)
    edges = tuple(first + _CLASS_WIDTH * place for place in range(_CLASSES + 1))
    highest, value = dice.some(large), dice.lot(range(_CLASSES - 1))
    asked = dice.random.choice([label for label in large if label != highest.pick])
    classes = {state.label: dice.between(0, _CLASSES - 2) for state in states()}
    classes |= {highest.pick: _CLASSES - 1, asked: value.pick}
    chart = Chart(
        chart_type="choropleth",
        title="Unemployment rate by state in 2015",
        marks=tuple(
            Mark(label, (10 * edges[at] + dice.between(2, 18)) / 10) for label, at in classes.items()
        ),
        y_label="Unemployment rate",
        y_ticks=edges,
    )

    def class_of(mark: Mark) -> int:
        return int((mark.y - first) // _CLASS_WIDTH)

    def span(place: int) -> str:
        return f"{edges[place]}% to {edges[place + 1]}%"

    asks = (
        asking.named(
            f"What was the unemployment rate of {asked} in 2015?",
            map(span, value.options),
            span(class_of(chart.at(asked))),
            [chart.at(asked)],
        ),
        asking.extreme(
            "Which state had the highest unemployment rate in 2015?", highest.options, chart.marks, max
        ),
        asking.contest(
            dice,
            dice.truths[0],
            [chart.at(label) for label in large],
            asking.by(2),
            lambda a, b: f"in 2015 the unemployment rate was higher in {a.x} than in {b.x}.",
            class_of,
        ),
    )
    return Sheet(chart, asks)
