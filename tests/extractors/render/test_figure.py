import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from extractors.outline import Block, Break, Cell, Grid, Label, Picture
from extractors.render import text
from extractors.render.figure import MAX_GRAPHICS
from storage.records.failures import Cause
from tests.extractors.render.papers import FLAG, RED, causes, decoded, misplaced_share, pdf, render, saved

FILES = {"a.pdf": pdf(FLAG), "b.png": saved(Image.new("RGB", (40, 20), RED)), "bad.png": b"junk"}


def flag(width, **options):
    return Picture("a.pdf", width=width, **options)


def places(rendered):
    return [graphic.box for graphic in rendered.graphics]


def test_lone_graphic_shares_the_image_of_its_figure(tmp_path):
    rendered = render(tmp_path, FILES, flag(100))
    assert rendered.image is rendered.graphics[0].image
    assert places(rendered) == [(0, 0, *decoded(rendered.image).size)]


def test_width_and_height_together_stretch_a_graphic(tmp_path):
    rendered = render(tmp_path, FILES, flag(100, height=100))
    assert decoded(rendered.image).width == decoded(rendered.image).height
    assert misplaced_share(rendered, rendered.graphics[0]) < 0.003


def test_graphics_keep_their_rows_and_widths(tmp_path):
    first, second, third, fourth = places(
        render(tmp_path, FILES, flag(100), flag(200), flag(150), Break(), flag(150))
    )
    assert first[3] == second[3] < third[1] < third[3] < fourth[1]
    assert second[2] - second[0] == pytest.approx(2 * (first[2] - first[0]), abs=3)


def test_each_vector_graphic_keeps_1600_pixels_of_its_own(tmp_path):
    rendered = render(tmp_path, FILES, flag(50), flag(300))
    assert min(decoded(graphic.image).width for graphic in rendered.graphics) >= 1600


@pytest.mark.parametrize(("before", "ratio"), [(True, 0.5), (False, 1)])
def test_order_of_width_and_angle_decides_what_is_measured(tmp_path, before, ratio):
    upright, turned = places(
        render(tmp_path, FILES, flag(100), flag(100, angle=90, sized_before_turning=before))
    )
    assert (turned[2] - turned[0]) / (upright[2] - upright[0]) == pytest.approx(ratio, abs=0.01)


def test_subcaption_is_printed_under_its_graphic(tmp_path):
    rendered = render(tmp_path, FILES, Block((flag(100),), subcaption="(a) Loss"))
    below = np.asarray(decoded(rendered.image))[rendered.graphics[0].box[3] :]
    assert (below.max(axis=2) < 50).sum() > 1000


def test_grid_lines_up_its_columns(tmp_path):
    rows = tuple(tuple(Cell(Block((flag(width),))) for width in row) for row in ((50, 100), (150, 60)))
    middles = [(box[0] + box[2]) / 2 for box in places(render(tmp_path, FILES, Grid(rows)))]
    assert middles[:2] == pytest.approx(middles[2:], abs=1)


def test_font_covers_greek_and_math_signs():
    drawn = {text.draw(text.wrap(sign, 100), 4).tobytes() for sign in "αΩ≤≈∞∑∈→±ℓℝ\U000e0100"}
    assert len(drawn) == 12


def test_bad_graphic_costs_only_itself(tmp_path):
    rendered = render(tmp_path, FILES, Picture("bad.png"), flag(100))
    assert [graphic is None for graphic in rendered.graphics] == [True, False]
    assert causes(rendered) == [Cause.BAD_GRAPHIC]
    assert rendered.problems[0].message.startswith("bad.png: ")


def test_skipped_graphic_is_neither_started_nor_a_problem(tmp_path):
    started = []
    rendered = render(tmp_path, FILES, *[flag(50)] * 3, skip=frozenset({1}), on_start=started.append)
    assert (started, rendered.graphics[1], rendered.problems) == ([0, 2], None, ())


def test_figure_of_text_alone_has_no_image(tmp_path):
    assert render(tmp_path, FILES, Label("a listing")).image is None


def test_too_many_graphics_are_refused_at_once(tmp_path):
    assert causes(render(tmp_path, FILES, *[flag(5)] * (MAX_GRAPHICS + 1))) == [Cause.OVER_LIMIT]


LENGTHS = st.none() | st.sampled_from([0, -30, 0.02, 40, 300, 1e9])
ANGLES = st.sampled_from([0, 0, 90, 45])
SCALES = st.sampled_from([1, 1, 0, 0.001, 50])
ITEMS = st.recursive(
    st.builds(Picture, st.just("b.png"), width=LENGTHS, height=LENGTHS, angle=ANGLES, scale=SCALES)
    | st.builds(Label, st.sampled_from(["", " ", "(a)", "long " * 30]), ANGLES)
    | st.just(Break()),
    lambda inner: (
        (
            blocks := st.builds(
                Block,
                st.lists(inner, max_size=3).map(tuple),
                LENGTHS,
                st.sampled_from([None, "(b) text"]),
                fit_width=LENGTHS,
                fit_height=LENGTHS,
                scale=SCALES,
                angle=ANGLES,
            )
        )
        | st.builds(Grid, st.tuples(*[st.lists(st.builds(Cell, blocks), max_size=2).map(tuple)] * 2))
    ),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(ITEMS)
def test_any_layout_puts_every_graphic_inside_a_bounded_image(tmp_path_factory, item):
    rendered = render(tmp_path_factory.mktemp("layout"), FILES, Picture("b.png"), item)
    width, height = decoded(rendered.image).size
    assert max(width, height) <= 8000
    for left, top, right, bottom in places(rendered):
        assert 0 <= left < right <= width and 0 <= top < bottom <= height
