from tests.extractors.drawing import NAMES, UP, chart, only_panel


def test_small_print_between_the_axis_and_the_names_is_not_the_categories():
    figure, axes = chart()
    axes.bar(NAMES, UP)
    axes.tick_params("x", pad=10)
    for place in range(len(NAMES)):
        note = f"n={place + 7}"
        axes.text(place, -0.02, note, size=6, ha="center", va="top", transform=axes.get_xaxis_transform())
    assert only_panel(figure).x.ticks == tuple(NAMES)
