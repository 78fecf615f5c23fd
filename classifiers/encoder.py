"""An image to the numbers that the head works on."""

import io
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image

Vector = NDArray[np.float32]

BASIS = Path(__file__).parent / "weights" / "basis.npz"
FEATURES = 256

_SIDE_PIXELS = 224
# ImageNet's channel statistics, which DINOv2 was trained with.
_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)


@cache
def _session(encoder: Path) -> Any:
    options = onnxruntime.SessionOptions()
    # Parallelism comes from worker processes.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(encoder, options, providers=["CPUExecutionProvider"])


def pixels_of(image: Image.Image) -> NDArray[np.float32]:
    """The whole image is squeezed into the square: a centre crop would cut off a chart's axes."""
    square = image.convert("RGB").resize(
        (_SIDE_PIXELS, _SIDE_PIXELS), Image.Resampling.BICUBIC, reducing_gap=2
    )
    scaled = (np.asarray(square, np.float32) / 255 - _MEAN) / _DEVIATION
    return np.ascontiguousarray(scaled.transpose(2, 0, 1)[None], np.float32)


def embed(image: bytes, encoder: Path) -> Vector:
    """After layers 8 and 10: the class token, and the mean and the deviation of the patch tokens."""
    layers = _session(encoder).run(None, {"pixels": pixels_of(Image.open(io.BytesIO(image)))})
    return np.concatenate([part for (t,) in layers for part in (t[0], t[1:].mean(axis=0), t[1:].std(axis=0))])


@cache
def _basis() -> tuple[Vector, Vector]:
    with np.load(BASIS) as file:
        return file["mean"], file["axes"] / file["deviation"]


def project(embedding: Vector) -> Vector:
    """Its principal components, scaled to length 1."""
    mean, axes = _basis()
    features: Vector = axes @ (embedding - mean)
    return features / np.linalg.norm(features)
