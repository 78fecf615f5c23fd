"""The grader must find each kind of fault, or its count of wrong readings says nothing."""

import pytest
from msgspec.structs import replace

from benchmarks.known.chart import Chart, Data, Plot, Scale
from benchmarks.known.grade import Grade, grade
from storage.records.reading import Axis, Panel, Reading, Series

DATA = Data("a", (0, 1, 2), (1, 5, 2), "#ff0000", marker="circle")
PLOT = Plot("line", Scale("x", (0, 2)), Scale("y", (0, 10)), (DATA, Data("b", (0, 2), (7, 12), "#0000ff")))
CHART = Chart((PLOT,), 1, (5, 4), 10, "right", False, 0, (), ())
A = Series("a", "line", None, ((0, 1), (1, 5.04), (2, 2)))
B = Series("b", "line", None, ((0, 7), (2, 12)), hidden=(1,))


def graded(*series, complete=True):
    panel = Panel(
        None, (0, 0, 1, 1), Axis("x", "linear", ()), Axis("y", "linear", ()), series, None, complete
    )
    return grade(CHART, Reading("read", panels=(panel,)))


def test_true_reading_has_no_fault():
    assert graded(B, A) == Grade()


@pytest.mark.parametrize(
    "series",
    [
        (replace(A, points=((0, 1), (1, 5.06), (2, 2))), B),
        (replace(A, points=A.points[:2]), B),
        (replace(A, name="b"), replace(B, name="a")),
        (replace(A, errors=((0, 2),) * 3), B),
        (replace(A, axis="y2"), B),
        (A, replace(B, hidden=())),
        (A, B, replace(A, name=None)),
        (A,),
    ],
    ids=[
        "value",
        "point left out",
        "names",
        "errors",
        "axis",
        "not hidden",
        "extra series",
        "series left out",
    ],
)
def test_untrue_reading_is_wrong(series):
    assert graded(*series).wrong


def test_admitted_omission_is_not_wrong():
    assert graded(A, complete=False) == Grade(missing=("series 'b'",))
