import numpy as np
import pytest
from matplotlib.colors import ListedColormap

from tests.extractors.drawing import NAMES, by_name, chart, only_panel, positions, read

CELLS = np.array([[50, 3, 0.5], [-7, 41, 12], [2, 9, 1200]])
ROWS, COLUMNS = NAMES[:3], ["first one", "second", "third of them"]
EXPECTED = dict(zip(ROWS, CELLS.tolist(), strict=True))


def heatmap(axes, raster=True, shades=None, cmap="viridis", text="{:,g}".format, **labels):
    shades = np.log(np.abs(CELLS)) if shades is None else shades
    slots = range(3)
    image = axes.imshow(shades, cmap=cmap) if raster else axes.pcolormesh(slots, slots, shades, cmap=cmap)
    for (row, column), value in np.ndenumerate(CELLS):
        axes.text(column, row, text(value), ha="center", va="center")
    axes.set_xticks(slots, COLUMNS, **labels)
    axes.set_yticks(slots, ROWS)
    return image


@pytest.mark.parametrize("raster", [True, False], ids=["picture", "rectangles"])
@pytest.mark.parametrize("labels", [{}, {"rotation": 90}, {"rotation": 40, "ha": "right"}], ids=str)
def test_each_row_is_a_series_of_its_printed_values(raster, labels):
    figure, axes = chart(size=(6, 5))
    figure.colorbar(heatmap(axes, raster, **labels))
    axes.set(xlabel="Predicted", ylabel="True", title="Confusion")
    reading = read(figure)
    (panel,) = reading.panels
    assert (reading.status, by_name(panel), positions(panel.series[0])) == ("read", EXPECTED, COLUMNS)
    assert (panel.x.label, panel.y.label, panel.title) == ("Predicted", "True", "Confusion")


def test_heat_maps_side_by_side_share_their_row_labels():
    figure, grid = chart(1, 2, size=(9, 4), sharey=True)
    for axes in grid:
        heatmap(axes)
    assert [by_name(panel) for panel in read(figure).panels] == [EXPECTED, EXPECTED]


def test_cell_without_a_number_makes_the_panel_incomplete():
    figure, axes = chart(size=(6, 5))
    heatmap(axes, text=lambda value: "n/a" if value == 41 else f"{value:g}")
    panel = only_panel(figure)
    assert (by_name(panel)["dog"], panel.complete) == ([-7, 12], False)


def test_table_with_striped_rows_is_no_heat_map():
    figure, axes = chart(size=(6, 5))
    heatmap(
        axes, raster=False, shades=np.indices((3, 3))[0], cmap=ListedColormap(["grey", "white", "silver"])
    )
    assert not any(series.mark == "heatmap" for panel in read(figure).panels for series in panel.series)


def test_title_is_not_the_axis_label_of_the_heat_map_above():
    figure, grid = chart(2, size=(5, 7), sharex=True)
    for axes, title in zip(grid, ["Upper", "Lower"], strict=True):
        heatmap(axes, rotation=90)
        axes.set_title(title)
    assert [(panel.title, panel.x.label) for panel in read(figure).panels] == [
        ("Upper", None),
        ("Lower", None),
    ]
