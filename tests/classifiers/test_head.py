import msgspec
import numpy as np
import pytest

from classifiers.download import fetch_encoder
from classifiers.encoder import FEATURES
from classifiers.fitting import fit, shipped_examples
from classifiers.head import CHART_TYPES, KINDS, BadHead, Head, classify, judge, load_head, save_head
from classifiers.training.drawn.canvas import draw
from classifiers.training.drawn.marks import MARKS
from classifiers.training.scores import calibration_error

BLANK = np.zeros(FEATURES, np.float32)


def head_with(kinds, temperature=1, **types):
    def rows(biases):
        return {name: (*[0.0] * FEATURES, bias) for name, bias in biases}

    return Head("", temperature, rows(zip(KINDS, kinds, strict=True)), rows(types.items()))


def test_a_close_call_is_unsure_and_a_caption_can_tip_it():
    head = head_with([5.2, 5, 0, 0], line=0)
    alone = judge(BLANK, head)
    assert (alone.kind, alone.runner_up, alone.unsure) == ("data_chart", "flowchart", True)
    tipped = judge(BLANK, head, "The architecture of our model")
    assert (tipped.kind, tipped.chart_types) == ("flowchart", ())


def test_a_caption_cannot_overturn_a_clear_picture():
    verdict = judge(BLANK, head_with([9, 0, 0, 0], line=5, pie=-9), "An overview, unlike a pie chart")
    assert (verdict.kind, verdict.chart_types, verdict.unsure) == ("data_chart", ("line",), False)


def test_a_chart_gets_every_likely_type_and_at_least_one():
    assert judge(BLANK, head_with([9, 0, 0, 0], line=3, bar=1, pie=-4)).chart_types == ("bar", "line")
    assert judge(BLANK, head_with([9, 0, 0, 0], line=-3, bar=-5)).chart_types == ("line",)


def test_temperature_scales_confidence():
    assert judge(BLANK, head_with([0, 2 * np.log(3), 0, 0], temperature=2, line=0)).confidence == 0.5


def test_calibration_error_does_not_let_bins_cancel():
    assert calibration_error([0.75] * 4, [True, True, True, False]) == pytest.approx(0)
    assert calibration_error([1.0, 0.0], [False, True]) == pytest.approx(1)


def test_a_head_for_other_features_is_refused(tmp_path):
    save_head(msgspec.structs.replace(load_head(), basis="older"), tmp_path / "head.json")
    with pytest.raises(BadHead, match="another version"):
        load_head(str(tmp_path / "head.json"))


def test_the_shipped_head_is_the_one_that_the_shipped_examples_give():
    shipped = load_head()
    fitted = fit(shipped_examples(), shipped.temperature)
    points = [example.features for example in shipped_examples()[::20]]
    assert [judge(p, fitted).confidence for p in points] == pytest.approx(
        [judge(p, shipped).confidence for p in points], abs=0.05
    )


def test_every_type_can_be_drawn_and_predicted():
    assert set(MARKS) == set(CHART_TYPES) == set(load_head().chart_types)


def test_most_raster_charts_that_were_not_trained_on_get_their_type():
    names = ["pie", "violin", "treemap", "radar", "gantt", "pareto"]
    verdicts = [classify(draw(name, 1000), fetch_encoder(), load_head()) for name in names]
    assert {verdict.kind for verdict in verdicts} == {"data_chart"}
    assert sum(name in verdict.chart_types for name, verdict in zip(names, verdicts, strict=True)) >= 4
