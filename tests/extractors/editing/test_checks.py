"""Each check stops a faulty edit. Some faults are planted, by changing a sound plan."""

import pytest
from msgspec.structs import replace

from extractors.editing import Declined, Edited
from extractors.editing.changes import Changes, Label
from extractors.editing.edits import PLANNERS
from storage.records.variants import Edit
from tests.extractors.drawing import UP, chart
from tests.extractors.editing.figures import SWAP, apply, lines


@pytest.fixture
def plant(monkeypatch):
    def plant(fault, kind="legend_swap"):
        sound = PLANNERS[kind]

        def faulty(edit, sheets, readings):
            (changes,) = next(sound(edit, sheets, readings))
            yield [fault(changes, sheets[0]) or changes]

        monkeypatch.setitem(PLANNERS, kind, faulty)

    return plant


def test_plan_without_a_fault_passes(plant):
    plant(lambda changes, sheet: None)
    assert isinstance(apply(SWAP, lines()[0]), Edited)


def test_change_elsewhere_is_caught(plant):
    def erase_a_tick_label(changes, sheet):
        tick = next(text for text in sheet.page.texts if text.text == "4")
        changes.erased[0] = replace(changes.erased[0], inks=changes.erased[0].inks + sheet.label([tick]).inks)

    plant(erase_a_tick_label)
    assert apply(SWAP, lines()[0]) == Declined("stray_pixels")


def test_picture_that_stays_the_same_is_caught(plant):
    plant(lambda changes, sheet: Changes([Label((), changes.erased[0].box, 10)]))
    assert apply(SWAP, lines()[0]) == Declined("no_change")


def test_lost_letter_is_caught(plant):
    def drop_a_letter(changes, sheet):
        changes.stamps[0] = replace(changes.stamps[0], inks=changes.stamps[0].inks[:-1])

    plant(drop_a_letter)
    assert apply(SWAP, lines()[0]) == Declined("reads_differently", "series.name")


def test_values_that_are_not_the_intended_ones_are_caught(plant, monkeypatch):
    sound = PLANNERS["rescale"]
    monkeypatch.setitem(PLANNERS, "rescale", lambda edit, *rest: sound(replace(edit, factor=2), *rest))
    assert apply(Edit("rescale", factor=2.01), lines()[0]).cause == "reads_differently"


def test_name_that_would_lie_on_ink_is_caught(plant):
    figure, axes = lines(frameon=False)
    axes.plot([4.7, 4.7], [9.1, 9.8], "k", linewidth=3)
    plant(lambda changes, sheet: None)
    assert apply(SWAP, figure) == Declined("overlap")


def test_labels_that_would_run_together_are_caught():
    figure, axes = chart()
    axes.bar(["Mediterranean sea", "a", "b", "c", "Caribbean islands"], UP)
    assert apply(Edit("category_swap", ("Mediterranean sea", "c")), figure) == Declined("overlap")


def test_label_that_would_leave_the_page_is_caught():
    figure, axes = chart()
    axes.bar(["a", "b", "The Mediterranean sea", "c", "d"], UP)
    axes.margins(x=0)
    assert apply(Edit("category_swap", ("The Mediterranean sea", "d")), figure) == Declined("no_room")
