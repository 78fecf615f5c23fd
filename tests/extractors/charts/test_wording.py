from extractors.page import load_page
from storage.records.geometry import PageView
from tests.extractors.drawing import NAMES, UP, X, chart, close, only_panel, pdf_of, read, read_pdf, values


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


def test_names_that_nearly_touch_are_parted_at_their_marks():
    figure, axes = chart(size=(2.3, 2))
    axes.bar(["OLTP", "Varmail*", "W.proxy"], [1, 3, 2])
    pdf = pdf_of(figure)
    assert "Varmail* W.proxy" in [text.text for text in load_page(pdf, PageView()).texts]
    assert read_pdf(pdf).panels[0].x.ticks == ("OLTP", "Varmail*", "W.proxy")


def test_powers_of_two_with_prefixes_count_in_steps_of_1024():
    figure, axes = chart()
    sizes = [64, 512, 4096, 32768, 1048576]
    axes.semilogx(sizes, UP, base=2)
    axes.set_xticks(sizes, ["64B", "512B", "4K", "32K", "1M"])
    assert only_panel(figure).x.ticks == tuple(sizes)


def test_two_round_ticks_are_linear_unless_they_are_powers_of_two():
    figure, axes = chart()
    axes.plot(X, [60, 130, 90, 240, 170])
    axes.set_yticks([100, 200])
    assert values(only_panel(figure).series[0]) == close([60, 130, 90, 240, 170])
    axes.set_yticks([100, 200], ["2", "4"])
    assert not read(figure).panels


def test_coloured_number_of_a_reference_line_is_no_tick():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.text(-0.02, 2.4, "2.1", color="red", ha="right", transform=axes.get_yaxis_transform())
    axes.set_yticks(X)
    assert only_panel(figure).y.ticks == tuple(X)


def test_numbers_name_facets():
    figure, row = chart(1, 2)
    for axes, name in zip(row, ("2", "4"), strict=True):
        axes.plot(X, UP)
        axes.set_title(name)
    assert [panel.title for panel in read(figure).panels] == ["2", "4"]


def test_plot_with_only_a_grid_reaches_past_its_outermost_lines():
    figure, axes = chart()
    heights = [0.3, 3, 2, 5, 4]
    axes.plot(X, heights, "o")
    axes.set(frame_on=False, yticks=X, ylim=(0.1, 5.5))
    axes.tick_params(length=0)
    axes.grid()
    for artist in figure.findobj():
        artist.set_clip_on(False)
    assert values(only_panel(figure).series[0]) == close(heights)
