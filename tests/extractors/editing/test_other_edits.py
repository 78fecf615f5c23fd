import pytest
from matplotlib.patches import FancyArrowPatch, Rectangle

from extractors.editing import Declined, candidate_edits
from storage.records.variants import Edit
from tests.extractors.drawing import DOWN, NAMES, UP, X, by_name, chart, close, read, values
from tests.extractors.editing.figures import apply, draw_lines, edited, lines, looks_like, texts

CATEGORIES = Edit("category_swap", ("cat", "emu"))
RECOLOR = Edit("recolor", colors=(("#1f77b4", "#ff7f0e"), ("#ff7f0e", "#1f77b4")))
NODES = Edit("node_swap", ("Load", "Train"))


def bars(names=NAMES, lying=False, **ticks):
    figure, axes = chart()
    figure.set_layout_engine("none")
    (axes.barh if lying else axes.bar)(names, UP)
    axes.tick_params(**ticks)
    return figure, axes


def flowchart(names=("Load", "Clean", "Train"), widths=(2, 2, 2)):
    figure, axes = chart(size=(6, 2))
    axes.set(xlim=(0, 12), ylim=(0, 4))
    axes.axis("off")
    for x, name, width in zip((2, 6, 10), names, widths, strict=True):
        axes.add_patch(Rectangle((x - width / 2, 1.5), width, 1, facecolor="lightblue", edgecolor="black"))
        axes.text(x, 2, name, ha="center", va="center_baseline")
    for x, before, after in zip((2, 6), widths, widths[1:], strict=False):
        ends = (x + before / 2, 2), (x + 4 - after / 2, 2)
        axes.add_patch(FancyArrowPatch(*ends, arrowstyle="-|>", mutation_scale=12, color="black"))
    return figure


@pytest.mark.parametrize("style", [{}, {"lying": True}, {"axis": "x", "rotation": 45}])
def test_categories_change_places(style):
    pdf, reading = edited(CATEGORIES, bars(**style)[0])
    found = dict(reading.panels[0].series[0].points)
    assert (found["cat"], found["emu"]) == (close(2), close(1))
    assert looks_like(pdf, bars(["emu", "dog", "cat", "fox", "gnu"], **style)[0])


def test_legend_goes_with_its_heading_and_frame():
    pdf, reading = edited(Edit("legend_removal"), lines(title="Model", shadow=True)[0])
    bare, axes = chart()
    draw_lines(axes)
    assert [(s.name, values(s)) for s in reading.panels[0].series] == [(None, close(UP)), (None, close(DOWN))]
    assert looks_like(pdf, bare)


def test_legend_stays_where_a_label_names_a_series():
    figure, axes = lines()
    axes.text(1.2, 8, "Atlas")
    assert apply(Edit("legend_removal"), figure) == Declined("name_elsewhere", "Atlas")


def test_recolouring_reaches_marks_swatches_and_names():
    pdf, reading = edited(RECOLOR, lines(labelcolor="linecolor")[0])
    wanted, axes = chart()
    axes.set_prop_cycle(color=["#ff7f0e", "#1f77b4"])
    draw_lines(axes)
    axes.legend(loc="upper right", labelcolor="linecolor")
    assert by_name(reading.panels[0])["Atlas"] == close(UP)
    assert looks_like(pdf, wanted)


def test_tint_of_a_series_declines_recolouring():
    figure, axes = lines()
    axes.fill_between(X, [y - 0.4 for y in UP], [y + 0.4 for y in UP], color="#a5c8e1")
    assert apply(RECOLOR, figure) == Declined("related_colors")


def test_rescaled_labels_are_set_from_the_digits_at_hand():
    pdf, reading = edited(Edit("rescale", factor=2), lines()[0])
    assert reading.panels[0].y.tick_labels == ("0", "4", "8", "12", "16", "20")
    assert by_name(reading.panels[0])["Atlas"] == close([2 * y for y in UP])
    assert texts(pdf)["8"].box[2] == pytest.approx(texts(pdf)["16"].box[2], abs=0.1)


def test_powers_of_ten_are_rescaled():
    figure, axes = lines()
    axes.set(yscale="log", ylim=(0.1, 1000))
    _, reading = edited(Edit("rescale", factor=0.1), figure)
    assert reading.panels[0].y.tick_labels == ("10^-2", "10^-1", "10^0", "10^1", "10^2")


def test_rescaling_is_declined_with_its_cause():
    figure, axes = bars()
    assert apply(Edit("rescale", factor=2), figure) == Declined("missing_glyphs")
    assert apply(Edit("rescale", factor=3), figure) == Declined("odd_ticks")
    assert apply(Edit("rescale", factor=100), figure) == Declined("odd_ticks")
    axes.bar_label(axes.containers[0])
    assert apply(Edit("rescale", factor=10), figure) == Declined("printed_values")


def test_boxes_exchange_their_texts():
    pdf, reading = edited(NODES, flowchart())
    words = {node.id: node.text for node in reading.graph.nodes}
    assert {(words[e.source], words[e.target]) for e in reading.graph.edges} == {
        ("Train", "Clean"),
        ("Clean", "Load"),
    }
    assert looks_like(pdf, flowchart(("Train", "Clean", "Load")))


def test_text_that_would_leave_its_box_is_declined():
    figure = flowchart(("Load", "Clean", "Train the model"), (1.2, 2, 3))
    assert apply(Edit("node_swap", ("Load", "Train the model")), figure) == Declined("no_room")


def test_candidates_follow_the_seed():
    readings = [read(bars()[0])]
    first, again, other = (candidate_edits(readings, seed) for seed in "aab")
    assert first == again != other
    assert set(first) == set(other)
    assert sum(edit.kind == "category_swap" for edit in first) == 10


@pytest.mark.parametrize(
    ("names", "count"),
    [
        (["Mon", "Tue", "Wed", "Thu", "Fri"], 0),
        (["k=1", "k=2", "k=4", "k=8", "k=9"], 0),
        (["cat", "dog", "emu", "fox", "Average"], 6),
    ],
)
def test_ordered_and_summary_categories_stay(names, count):
    assert sum(edit.kind == "category_swap" for edit in candidate_edits([read(bars(names)[0])], "")) == count


def test_names_on_different_value_axes_are_not_paired():
    figure, left = chart()
    right = left.twinx()
    shown = [
        *left.plot(X, UP, "C0", label="Loss"),
        *right.plot(X, [10 * y for y in DOWN], "C1", label="Time"),
    ]
    left.set_ylabel("Loss", color="C0")
    right.set_ylabel("Time", color="C1")
    right.legend(handles=shown, loc="upper center")
    reading = read(figure)
    assert {series.name for series in reading.panels[0].series} == {"Loss", "Time"}
    assert "legend_swap" not in {edit.kind for edit in candidate_edits([reading], "")}
