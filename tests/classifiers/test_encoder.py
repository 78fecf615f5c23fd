import numpy as np
import onnxruntime
import pytest

from classifiers.download import fetch_encoder


def test_the_graph_computes_what_the_reference_implementation_does():
    """The expected values come from transformers' Dinov2Model with the same weights and input."""
    pixels = np.random.default_rng(0).normal(size=(1, 3, 224, 224)).astype(np.float32)
    eighth, tenth = onnxruntime.InferenceSession(fetch_encoder()).run(None, {"pixels": pixels})
    assert eighth[0, 0, :4] == pytest.approx([-0.0733, -0.1009, 0.0375, -0.0042], abs=5e-4)
    assert tenth[0, 100, :4] == pytest.approx([-0.0115, 0.2778, -0.2777, -0.0803], abs=5e-4)
