import numpy as np
import onnxruntime
import pytest

from classifiers.download import fetch_encoder


def test_the_graph_computes_what_the_reference_implementation_does():
    """The expected values come from transformers' Dinov2Model with the same weights and input."""
    pixels = np.random.default_rng(0).normal(size=(1, 3, 224, 224)).astype(np.float32)
    (tokens,) = onnxruntime.InferenceSession(fetch_encoder()).run(None, {"pixels": pixels})[0]
    assert tokens[0, :4] == pytest.approx([0.8834, 0.0631, 2.5049, -1.0302], abs=2e-3)
    assert tokens[100, :4] == pytest.approx([0.5270, 4.4698, 0.0398, -2.7243], abs=2e-3)
