import matplotlib
import pytest
from matplotlib.patheffects import Normal

from extractors.editing import Declined, Edited, candidate_edits
from storage.records.geometry import PageView
from storage.records.variants import Edit
from tests.extractors.drawing import DOWN, UP, X, by_name, chart, close, pdf_of, read
from tests.extractors.editing.figures import FLAT, SWAP, apply, draw_lines, edited, lines, looks_like, texts

SWAPPED = {"Beacon tuned": close(UP), "Atlas": close(DOWN)}


@pytest.mark.parametrize(
    "legend", [{}, {"ncols": 2}, {"markerfirst": False}, {"labelcolor": "linecolor"}, {"frameon": False}]
)
def test_swap_looks_as_if_the_program_had_drawn_it(legend):
    pdf, reading = edited(SWAP, lines(**legend)[0])
    assert by_name(reading.panels[0]) == SWAPPED
    assert looks_like(pdf, lines(SWAP.names[::-1], **legend)[0])


def test_pictures_of_a_pair_differ():
    assert not looks_like(edited(SWAP, lines()[0])[0], lines()[0])


def test_truetype_text_with_symbols_is_swapped():
    names = ("$x_i^2$", "α − β")
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        _, reading = edited(Edit("legend_swap", ("x_i^2", "α - β")), lines(names)[0])
    assert by_name(reading.panels[0]) == {"α - β": close(UP), "x_i^2": close(DOWN)}


def test_outlined_text_is_swapped():
    with matplotlib.rc_context({"path.effects": [Normal()]}):
        pdf, _ = edited(SWAP, lines()[0])
        assert looks_like(pdf, lines(SWAP.names[::-1])[0])


def test_cropped_view_is_kept():
    _, reading = edited(SWAP, lines()[0], PageView(crop=(1, 1, 359, 258)))
    assert by_name(reading.panels[0]) == SWAPPED


@pytest.mark.parametrize(
    ("names", "pair", "legend"),
    [
        (("n = 1", "n = 2", "n = 4"), ("n = 1", "n = 2"), {}),
        (("Atlas", "Beacon\ntuned"), SWAP.names, {}),
        (("Beacon tuned", "Comet tuned", "Atlas"), ("Atlas", "Beacon tuned"), {"ncols": 2}),
    ],
    ids=["ordered", "two lines", "wider column"],
)
def test_swatches_move_where_names_should_not(names, pair, legend):
    figure, _ = lines(names, **legend)
    before = by_name(read(figure).panels[0])
    pdf, reading = edited(Edit("legend_swap", pair), figure)
    after = by_name(reading.panels[0])
    assert (after[pair[0]], after[pair[1]]) == (before[pair[1]], before[pair[0]])
    assert {name: t.box for name, t in texts(pdf).items()} == {
        n: t.box for n, t in texts(pdf_of(figure)).items()
    }


def test_every_graphic_with_the_names_is_edited():
    other, axes = chart()
    axes.plot(X, FLAT)
    result = apply(SWAP, lines()[0], other, lines(ncols=2)[0])
    assert isinstance(result, Edited)
    assert [pdf is not None for pdf in result.pdfs] == [True, False, True]
    assert [by_name(result.readings[number].panels[0]) for number in (0, 2)] == [SWAPPED, SWAPPED]


def test_entry_for_a_colour_renames_all_its_styles():
    figure, axes = chart()
    for color, ys in (("C0", UP), ("C1", DOWN)):
        axes.plot(X, ys, color=color)
        axes.plot(X, [y + 0.7 for y in ys], "--", color=color)
    for style, name in (("C0", "Atlas"), ("C1", "Beacon tuned"), ("k", "train"), ("k--", "test")):
        axes.plot([], [], style, label=name)
    axes.set_ylim(0, 12)
    axes.legend(loc="upper right")
    assert SWAP in candidate_edits([read(figure)], "")[:2]
    assert by_name(edited(SWAP, figure)[1].panels[0])["Beacon tuned, train"] == close(UP)


@pytest.mark.parametrize("remark", ["Atlas", "best: Atlas", "tuned +3%"])
def test_remark_on_a_series_declines_the_swap(remark):
    figure, axes = lines()
    axes.text(1.2, 8, remark)
    assert apply(SWAP, figure) == Declined("name_elsewhere", remark)


def test_title_with_both_names_is_no_obstacle():
    figure, axes = lines()
    axes.set_title("Atlas against Beacon tuned")
    assert by_name(edited(SWAP, figure)[1].panels[0]) == SWAPPED


def test_legend_with_one_of_the_names_declines_the_swap():
    assert apply(SWAP, lines()[0], lines(("Atlas", "Comet"))[0]) == Declined("name_elsewhere", "Atlas")


def test_panel_in_the_colour_of_a_name_declines_the_swap():
    figure, (left, right) = chart(1, 2, size=(8, 3))
    draw_lines(left)
    left.legend()
    right.plot(X, FLAT)
    right.set_title("Errors of Atlas")
    assert apply(SWAP, figure) == Declined("name_elsewhere", "Errors of Atlas")


def test_graphic_that_cannot_be_opened_declines_the_swap():
    assert apply(SWAP, lines()[0], b"no PDF") == Declined("unread_graphic")


def test_absent_names_are_declined():
    assert apply(Edit("legend_swap", ("Comet", "Delta")), lines()[0]) == Declined("not_found")
