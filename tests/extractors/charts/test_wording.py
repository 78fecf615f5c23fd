from tests.extractors.drawing import NAMES, UP, X, chart, only_panel, read


def test_small_print_between_the_axis_and_the_names_is_not_the_categories():
    figure, axes = chart()
    axes.bar(NAMES, UP)
    axes.tick_params("x", pad=10)
    for place in range(len(NAMES)):
        note = f"n={place + 7}"
        axes.text(place, -0.02, note, size=6, ha="center", va="top", transform=axes.get_xaxis_transform())
    assert only_panel(figure).x.ticks == tuple(NAMES)


def test_note_on_a_brace_is_no_title():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set_title("neighbourhood", pad=12)
    assert only_panel(figure).title == "neighbourhood"
    axes.plot([0.3, 0.3, 0.7, 0.7], [1.01, 1.04, 1.04, 1.01], "k", transform=axes.transAxes, clip_on=False)
    assert only_panel(figure).title is None


def test_unit_in_smaller_type_is_part_of_the_label():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.text(-0.16, 0.5, "Latency", size=12, rotation=90, va="center", transform=axes.transAxes)
    axes.text(-0.115, 0.5, "(ms)", size=9, rotation=90, va="center", transform=axes.transAxes)
    assert only_panel(figure).y.label == "Latency (ms)"


def test_label_with_one_line_cut_short_is_withheld():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set_xlabel("Time\n" + "since the very start of the run " * 4)
    assert only_panel(figure).x.label is None


def test_numbers_whose_decimal_points_are_lost_give_no_axis():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set_yticks([2, 3, 4, 5], ["2", "3", "4", "5"])
    assert read(figure).panels
    for tick in (2, 3, 4, 5):
        place = {"xycoords": axes.get_yaxis_transform(), "textcoords": "offset points"}
        axes.annotate("0", (0, tick), (-17, 0), ha="right", va="center_baseline", **place)
    assert not any(panel.y.ticks == (2, 3, 4, 5) for panel in read(figure).panels)
