import pytest
from msgspec.structs import replace

from qa_generation.computed.templates.distributions import BOXES, HISTOGRAMS
from storage.records.reading import BoxPlot, Panel, Series
from tests.qa_generation.charts import AREA, BOTTOM, COLORS, LEFT, PERCENT, RIGHT, TOP, axis, changed, place
from tests.qa_generation.stating import check_amounts, check_keys, facts, names, reasons, says, winner

# Lower whisker, lower quartile, median, upper quartile, upper whisker, outliers.
SAMPLES = {
    "Maps": (20, 28, 32, 36, 45, (60, 70, 5)),
    "News": (10, 25, 50, 70, 80, (95,)),
    "Code": (55, 62, 75, 84, 90, (30, 40)),
    "Mail": (5, 8, 15, 40, 50, ()),
}
HUMP = (5, 12, 30, 55, 85, 60, 42, 20, 10, 4)
TAIL = (90, 60, 30, 18, 12, 8, 6, 5, 4, 3)


def boxes(data=SAMPLES, *, lying=False):
    along = axis(
        "Task", list(data), *((BOTTOM - 25, TOP + 25) if lying else (LEFT + 30, RIGHT - 30)), "category"
    )
    across = axis("Score", PERCENT, *((LEFT, RIGHT) if lying else (BOTTOM, TOP)))
    rectangles = []
    for middle, sample in zip(along.tick_positions, data.values(), strict=True):
        near, far = sorted((place(across, sample[1]), place(across, sample[3])))
        rectangles.append(
            (near, middle - 9, far, middle + 9) if lying else (middle - 9, near, middle + 9, far)
        )
    points = tuple((name, sample[2]) for name, sample in data.items())
    spreads = tuple(BoxPlot((s[1], s[3]), (s[0], s[4]), s[5]) for s in data.values())
    series = Series(None, "box", COLORS[0], points, boxes=tuple(rectangles), lying=lying, box_plots=spreads)
    return Panel(None, AREA, *((across, along) if lying else (along, across)), (series,))


def histograms(**data):
    x, y = axis("Age", PERCENT, LEFT, RIGHT), axis("People", PERCENT, BOTTOM, TOP)
    bins, series = tuple((10.0 * i, 10.0 * i + 10) for i in range(10)), []
    for (name, heights), color in zip(data.items(), COLORS, strict=False):
        points = tuple((low + 5, height) for (low, _), height in zip(bins, heights, strict=True))
        rectangles = tuple((place(x, at - 5), place(y, h), place(x, at + 5), BOTTOM) for at, h in points)
        series.append(Series(name, "histogram", color, points, boxes=rectangles, bins=bins))
    return Panel(None, AREA, x, y, tuple(series))


def sample(fact):
    return SAMPLES[names(fact)[0]]


MEDIANS = {name: one[2] for name, one in SAMPLES.items()}
LENGTHS = {name: one[3] - one[1] for name, one in SAMPLES.items()}
AMOUNTS = {
    "box_median": lambda fact: sample(fact)[2],
    "median_of_longest": lambda fact: MEDIANS[max(LENGTHS, key=LENGTHS.get)],
    "whisker_span": lambda fact: sample(fact)[4] - sample(fact)[0],
    "furthest_outlier": lambda fact: (max if says(fact, "highest") else min)(sample(fact)[5]),
}
KEYS = {
    "extreme_median": lambda fact: winner(fact, MEDIANS),
    "median_rank": lambda fact: winner(fact, MEDIANS),
    "box_length_rank": lambda fact: winner(fact, LENGTHS),
    "count_outliers": lambda fact: str(len(sample(fact)[5])),
}


@pytest.mark.parametrize("lying", [False, True])
@pytest.mark.parametrize("template", [template.name for template in BOXES.templates])
def test_box_plot_keys(template, lying):
    check = check_amounts if template in AMOUNTS else check_keys
    check(facts(BOXES, template, boxes(lying=lying)), (AMOUNTS | KEYS)[template])


def test_every_rank_is_asked_for():
    found = facts(BOXES, "median_rank", boxes(), draws=200)
    assert {fact.answer.key for fact in found if len(fact.answer.candidates) == 4} == set(SAMPLES)


@pytest.mark.parametrize(
    "template", ["extreme_median", "median_rank", "box_length_rank", "median_of_longest"]
)
def test_boxes_that_nearly_tie_are_not_compared(template):
    data = {name: (10, 30, 50 + i / 2, 70 + i, 90, ()) for i, name in enumerate(SAMPLES)}
    assert facts(BOXES, template, boxes(data)) == []


@pytest.mark.parametrize(
    "template", ["extreme_median", "median_of_longest", "count_outliers", "furthest_outlier"]
)
def test_all_and_how_many_need_a_complete_panel(template):
    named = changed(replace(boxes(), complete=False), 0, name="Ash")
    assert facts(BOXES, "box_median", named)
    assert facts(BOXES, template, named) == []


def test_a_box_too_short_to_show_its_colour_is_asked_about_only_where_its_place_tells_it():
    panel = boxes(SAMPLES | {"Maps": (10, 29.6, 30, 30.4, 60, ())})
    named = changed(replace(panel, complete=False), 0, name="Ash")
    by_place, by_colour = ({names(f)[-1] for f in facts(BOXES, "box_median", one)} for one in (panel, named))
    assert by_place - by_colour == {"Maps"}


def test_a_hidden_box_rules_out_the_highest_of_all():
    assert facts(BOXES, "extreme_median", changed(boxes(), 0, hidden=(0,))) == []


@pytest.mark.parametrize(
    ("template", "maps"),
    [
        ("box_median", (10, 20, 20, 60, 70, ())),
        ("whisker_span", (10, 20, 30, 60, 130, ())),
        ("count_outliers", (10, 20, 30, 40, 50, (70, 70.5, 90))),
        ("furthest_outlier", (10, 20, 30, 40, 50, (70, 130))),
    ],
    ids=["median on an edge", "whisker cut off", "outliers overlap", "outlier cut off"],
)
def test_what_cannot_be_seen_of_a_box_is_not_asked(template, maps):
    asked = {names(fact)[0] for fact in facts(BOXES, template, boxes(SAMPLES | {"Maps": maps}))}
    assert asked
    assert "Maps" not in asked


def test_the_peak_of_a_histogram():
    panel = histograms(Ash=HUMP)
    check_amounts(facts(HISTOGRAMS, "peak_height", panel), lambda fact: max(HUMP))
    check_amounts(facts(HISTOGRAMS, "tallest_bin", panel), lambda fact: 10 * HUMP.index(max(HUMP)) + 5)


def test_bin_rank_holds_for_the_bins_on_either_side_of_a_tick():
    found = facts(HISTOGRAMS, "bin_rank", histograms(Ash=HUMP))
    for side in (-1, 0):
        sizes = {str(tick): HUMP[tick // 10 + side] for tick in (20, 40, 60, 80)}
        check_keys(found, lambda fact, sizes=sizes: winner(fact, sizes))


def skews(heights):
    panel = histograms(Ash=heights)
    return [f.answer.key for i in range(30) for f in facts(HISTOGRAMS, "skew", panel, draws=1, name=f"g{i}")]


def test_skew_is_asked_of_every_left_tail_and_of_some_right_ones():
    assert skews(TAIL[::-1]) == ["left"] * 30
    assert set(skews(TAIL)) == {"right"}
    assert len(skews(TAIL)) < 20


@pytest.mark.parametrize("heights", [HUMP, (40, 3, 3, 3, 3, 3, 3, 10, 60, 90)], ids=["even", "two peaks"])
def test_a_histogram_without_a_plain_tail_has_no_skew(heights):
    assert skews(heights) == []


def test_a_peak_that_is_tied_cut_off_or_covered_is_not_asked():
    assert facts(HISTOGRAMS, "tallest_bin", histograms(Ash=(84, *HUMP[1:]))) == []
    assert facts(HISTOGRAMS, "peak_height", histograms(Ash=(140, *HUMP[1:]))) == []
    found = facts(HISTOGRAMS, "peak_height", histograms(Ash=HUMP, Elm=[height / 2 for height in HUMP]))
    assert {name for fact in found for name in names(fact)} == {"Ash", "People"}


def test_stacked_histograms_and_bars_below_zero_are_declined():
    for panel in (changed(histograms(Ash=HUMP), 0, stacked=True), histograms(Ash=(-5, *HUMP[1:]))):
        assert reasons(HISTOGRAMS, panel) == ["series_not_clear"]


def test_heights_that_follow_their_numbers_are_not_ranked():
    assert facts(HISTOGRAMS, "bin_rank", histograms(Ash=TAIL)) == []


@pytest.mark.parametrize(("name", "said"), [("Ash", {"Ash", "People"}), (None, set())])
def test_a_histogram_beside_an_outline_that_was_read_as_steps_needs_its_name(name, said):
    panel = changed(changed(histograms(Ash=HUMP, Elm=TAIL), 0, name=name), 1, mark="step", bins=(), boxes=())
    assert {word for fact in facts(HISTOGRAMS, "peak_height", panel) for word in names(fact)} == said
