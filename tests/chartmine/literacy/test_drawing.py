from io import BytesIO
from itertools import combinations

import matplotlib
import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

from chartmine.literacy.charts import sheets
from chartmine.literacy.drawing import draw
from chartmine.literacy.items import CHART_TYPES


def words_of(figure):
    """Each text that is shown, with its box."""
    axes = figure.axes[0]
    found = [*figure.texts, *axes.texts]
    if axes.axison:
        found += [axes.xaxis.label, axes.yaxis.label, *axes.get_xticklabels(), *axes.get_yticklabels()]
    for legend in filter(None, (axes.get_legend(), *figure.legends)):
        found += legend.findobj(Text)
    return [(text, text.get_window_extent()) for text in found if text.get_text()]


def colour_at(pixels, x, y):
    """`y` is from the bottom."""
    return tuple(pixels[int(len(pixels) - y), int(x)])


def legend_colours(drawn, pixels):
    legend = drawn.figure.axes[0].get_legend() or drawn.figure.legends[0]
    middles = [handle.get_window_extent().get_points().mean(axis=0) for handle in legend.legend_handles]
    return {text.get_text(): colour_at(pixels, *at) for text, at in zip(legend.texts, middles, strict=True)}


def check_words(chart, drawn):
    words = words_of(drawn.figure)
    for text, box in words:
        assert min(box.x0, box.y0) >= 2 and box.x1 <= 798 and box.y1 <= 598, text
    upright = [(text, box.padded(-1)) for text, box in words if text.get_rotation() % 90 == 0]
    assert not [(a, b) for (a, one), (b, other) in combinations(upright, 2) if one.overlaps(other)]
    names = {str(name) for name in (*chart.positions, *chart.series) if isinstance(name, str)}
    inside = {text.get_text() for text in drawn.figure.axes[0].texts}
    assert inside <= names | {name[-3:-1] for name in names}, "a mark is labelled with more than its name"


def check_stacks(chart, drawn, pixels):
    """The legend's colour fills each column for as long as the value says, by the printed ticks."""
    axes, colours = drawn.figure.axes[0], legend_colours(drawn, pixels)
    per_unit = axes.bbox.height / float(axes.get_yticklabels()[-1].get_text())
    columns = {t.get_text(): axes.transData.transform(t.get_position())[0] for t in axes.get_xticklabels()}
    for mark in chart.marks:
        x = int(np.clip(columns[mark.x] + 2, axes.bbox.x0 + 2, axes.bbox.x1 - 3))
        length = (np.abs(pixels[:, x] - colours[mark.series]).max(axis=1) < 42).sum()
        assert length == pytest.approx(mark.y * per_unit, abs=8), mark


def check_points(chart, drawn, pixels):
    """There is ink at each value, and none a little above it in a chart that is filled from below."""
    axes = drawn.figure.axes[0]
    places = {text.get_text(): text.get_position()[0] for text in axes.get_xticklabels()}
    for mark in chart.marks:
        x, y = axes.transData.transform((places.get(mark.x, mark.x), mark.y))
        x = np.clip(x, axes.bbox.x0 + 1, axes.bbox.x1 - 1)
        if chart.chart_type == "area":
            # The two ends are probed beside the frame, where a steep edge has moved on.
            reach = 20 if mark in (chart.marks[0], chart.marks[-1]) else 8
            red, _, blue = colour_at(pixels, x, y + reach)
            assert min(colour_at(pixels, x, y - reach)) < 120 and blue - red < 100, mark
        elif chart.chart_type in ("bar", "histogram"):
            assert min(colour_at(pixels, x, y - 2.5)) < 120 < min(colour_at(pixels, x, y + 2.5)), mark
        else:
            assert min(colour_at(pixels, x, y)) < 120, mark


def check_pie(chart, drawn, pixels):
    centre = drawn.figure.axes[0].transData.transform((0, 0))
    shares = {}
    for text in filter(Text.get_text, drawn.figure.axes[0].texts):
        inside = (centre + text.get_transform().transform(text.get_position())) / 2
        shares[text.get_text()] = (pixels == colour_at(pixels, *inside)).all(axis=2).sum()
    # The white borders take the same from every slice, which adds up to a point to the largest share.
    for mark in chart.marks:
        assert 100 * shares[mark.x] / sum(shares.values()) == pytest.approx(mark.y, abs=1)


def check_map(chart, drawn, pixels):
    colours = legend_colours(drawn, pixels)
    codes = {text.get_text(): box for text, box in words_of(drawn.figure) if not text.get_bbox_patch()}
    for mark in chart.marks:
        if box := codes.get(mark.x[-3:-1]):
            under = pixels[int(600 - box.y1) : int(600 - box.y0), int(box.x0) : int(box.x1)].reshape(-1, 3)
            name = max(colours, key=lambda name: (under == colours[name]).all(axis=1).sum())
            low, high = map(float, name.replace("%", "").split(" to "))
            assert low < mark.y < high, mark


def check_treemap(chart, drawn, pixels):
    words = {text.get_text(): box for text, box in words_of(drawn.figure)}
    for mark in chart.marks:
        (left, top, right, bottom), name, heading = drawn.boxes[mark], words[mark.x], words[mark.series]
        share = (right - left) * (bottom - top) / (760 * 480)
        assert share == pytest.approx(mark.y / sum(one.y for one in chart.marks), rel=0.03)
        assert left < name.x0 < name.x1 < right and top < 600 - name.y1 < 600 - name.y0 < bottom
        beside = heading.x0, heading.y0 - 12 if heading.y0 > 300 else heading.y1 + 14
        around = {colour_at(pixels, beside[0] + step, beside[1]) for step in (0, 8)}
        assert colour_at(pixels, left + 4, 600 - top - 4) in around


CHECKS = {
    **dict.fromkeys(("stacked_bar", "percent_stacked_bar", "stacked_area"), check_stacks),
    "pie": check_pie,
    "choropleth": check_map,
    "treemap": check_treemap,
}


def check(chart):
    drawn = draw(chart)
    check_words(chart, drawn)
    pixels = np.asarray(Image.open(BytesIO(drawn.png)).convert("RGB")).astype(int)
    CHECKS.get(chart.chart_type, check_points)(chart, drawn, pixels)


@pytest.mark.parametrize("at", range(12), ids=CHART_TYPES)
def test_pixels_show_the_data_and_no_words_collide(at):
    check(sheets(1)[at].chart)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2, 22))
def test_pixels_show_the_data_on_more_seeds(seed):
    for sheet in sheets(seed, anonymous=seed % 2 == 0):
        check(sheet.chart)


def test_users_matplotlib_settings_change_no_pixel():
    chart = sheets(1)[0].chart
    with matplotlib.rc_context({"savefig.dpi": 50, "axes.facecolor": "black", "font.family": "serif"}):
        styled = draw(chart).png
    assert styled == draw(chart).png
