import pytest

from tests.extractors.drawing import NAMES, chart, only_panel, read

SIZES = [40, 25, 20, 12, 3]
SHARES = pytest.approx(dict(zip(NAMES, SIZES, strict=True)), abs=0.05)


def shares(panel):
    (series,) = panel.series
    assert series.mark == "pie"
    return dict(series.points)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"autopct": "%.1f%%", "startangle": 90, "counterclock": False},
        {"wedgeprops": {"width": 0.4}},
        {"explode": [0, 0.1, 0, 0, 0.2], "shadow": True},
        {"rotatelabels": True},
    ],
    ids=["plain", "percentages", "donut", "exploded", "rotated labels"],
)
def test_slices_are_named_by_the_labels_beside_them(options):
    figure, axes = chart()
    axes.pie(SIZES, labels=NAMES, **options)
    axes.set_title("Animals", pad=20)
    panel = only_panel(figure)
    assert (shares(panel), panel.title, panel.complete) == (SHARES, "Animals", True)


def test_one_legend_names_the_slices_of_two_pies():
    figure, (left, right) = chart(1, 2, size=(8, 3))
    left.pie(SIZES)
    figure.legend(right.pie(SIZES[::-1])[0], NAMES, loc="outside right")
    first, second = sorted(read(figure).panels, key=lambda panel: panel.bbox)
    assert shares(first) == SHARES
    assert shares(second)["gnu"] == pytest.approx(40, abs=0.05)


def test_slices_of_one_colour_get_no_name_from_a_legend():
    figure, axes = chart()
    wedges = axes.pie(SIZES, colors=["red", "green", "blue", "orange", "red"])[0]
    figure.legend(wedges, NAMES, loc="outside right")
    panel = only_panel(figure)
    assert (sorted(shares(panel)), panel.complete) == (["dog", "emu", "fox"], False)


def test_pie_whose_printed_percentages_are_not_its_angles_is_declined():
    figure, axes = chart()
    axes.pie(SIZES, labels=NAMES, autopct=lambda share: f"{share / 2:.0f}%")
    assert read(figure).panels == ()


def test_part_of_a_disc_is_no_pie():
    figure, axes = chart()
    axes.pie([0.3, 0.2, 0.1], labels=NAMES[:3], normalize=False)
    assert read(figure).panels == ()


def test_pie_beside_an_unread_one_makes_a_partial_reading():
    figure, (left, right) = chart(1, 2, size=(8, 3))
    left.pie(SIZES, labels=NAMES)
    right.pie(SIZES)
    reading = read(figure)
    assert (reading.status, reading.reason, len(reading.panels)) == ("partial", "unread_panel", 1)
