import pytest

from classifiers.from_reading import chart_types_of, joint_types
from storage.records.reading import Axis, Panel, Reading, Series


def reading_of(mark, *rows, stacked=False, status="read"):
    series = tuple(Series(None, mark, None, tuple(enumerate(row)), stacked=stacked) for row in rows)
    axis = Axis(None, "linear", ())
    return Reading(status, panels=(Panel(None, (0, 0, 1, 1), axis, axis, series),))


@pytest.mark.parametrize(
    ("reading", "name"),
    [
        (reading_of("step", [1, 2]), "line"),
        (reading_of("bar", [30, 60], [70, 20], stacked=True), "stacked_bar"),
        (reading_of("bar", [30, 60], [70, 40], stacked=True), "percent_stacked_bar"),
        (reading_of("bar", [0.3, 0.6], [0.7, 0.4], stacked=True), "percent_stacked_bar"),
        (reading_of("area", [1, 2], [3, 4], stacked=True), "stacked_area"),
        (reading_of("histogram", [1, 2], [3, 4], stacked=True), "histogram"),
    ],
)
def test_marks_are_named_as_the_picture_names_them(reading, name):
    assert chart_types_of(reading) == (name,)


def test_the_picture_adds_only_what_the_reading_leaves_open():
    seen = ["bubble", "pie"]
    assert joint_types(reading_of("scatter", [1, 2]), seen) == ("bubble", "scatter")
    assert joint_types(reading_of("scatter", [1, 2], status="partial"), seen) == ("bubble", "pie", "scatter")
