"""The linear layer from an image's embedding to its kind."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from classifiers.encoder import embed
from storage.records.figures import Kind

WEIGHTS = Path(__file__).parent / "weights" / "kind.json"


class Head(Struct, frozen=True):
    kinds: list[Kind]
    bias: list[float]
    weights: list[list[float]]


class Verdict(Struct, frozen=True):
    kind: Kind
    confidence: float


@cache
def _head() -> Head:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=Head)


def classify(image: bytes, encoder: Path) -> Verdict:
    head = _head()
    scores = np.array(head.weights) @ embed(image, encoder) + head.bias
    odds = np.exp(scores - scores.max())
    return Verdict(head.kinds[int(scores.argmax())], round(float(1 / odds.sum()), 3))
