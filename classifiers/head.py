"""The linear layers from an image's features to its kind and chart types."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Annotated, get_args

import msgspec
import numpy as np
from msgspec import Meta, Struct

from classifiers.encoder import BASIS, FEATURES, Vector, embed, project
from classifiers.from_caption import named_in
from storage.records.figures import ChartType, Kind

KINDS: tuple[Kind, ...] = get_args(Kind)
CHART_TYPES: tuple[ChartType, ...] = get_args(ChartType)
SHIPPED = BASIS.with_name("head.json")

SURE = 0.9
"""The probability of a kind below which a graphic is unsure."""
# Added to the log odds of a kind, or of a chart type, that the caption names.
_CAPTION_FOR_KIND = 1.0
_CAPTION_FOR_TYPE = 2.0
# The log odds above which a chart has a type beside its likeliest one.
_FURTHER_TYPE = -0.5

Row = Annotated[tuple[float, ...], Meta(min_length=FEATURES + 1, max_length=FEATURES + 1)]
"""A weight for each feature, then the bias."""


class Head(Struct, frozen=True):
    basis: str
    """Names the features that it was trained on."""
    temperature: Annotated[float, Meta(gt=0)]
    """Divides the kinds' scores, so that their probabilities hold on unseen papers."""
    kinds: Annotated[dict[Kind, Row], Meta(min_length=len(KINDS))]
    chart_types: Annotated[dict[ChartType, Row], Meta(min_length=1)]


class Verdict(Struct, frozen=True):
    kind: Kind
    confidence: float
    runner_up: Kind
    chart_types: tuple[str, ...]

    @property
    def unsure(self) -> bool:
        return self.confidence < SURE


class BadHead(Exception):
    """The file is not a head that this version can use."""


@cache
def basis_name() -> str:
    return hashlib.sha256(BASIS.read_bytes()).hexdigest()[:16]


def load_head(path: str | None = None) -> Head:
    try:
        head = msgspec.json.decode(Path(path or SHIPPED).read_bytes(), type=Head)
    except (OSError, msgspec.DecodeError) as error:
        raise BadHead(f"{path} is not a head from `chartmine retrain`: {error}") from error
    if head.basis != basis_name():
        raise BadHead(f"{path} is for another version of chartmine: run `chartmine retrain` again")
    return head


def save_head(head: Head, path: Path) -> None:
    path.write_bytes(msgspec.json.encode(head) + b"\n")


def judge(features: Vector, head: Head, caption: str = "") -> Verdict:
    point, named = np.append(features, 1), named_in(caption)
    scores = np.array([head.kinds[kind] for kind in KINDS]) @ point / head.temperature
    scores += [_CAPTION_FOR_KIND * (kind in named) for kind in KINDS]
    best, second = (KINDS[n] for n in np.argsort(-scores, kind="stable")[:2])
    confidence = round(float(1 / np.exp(scores - scores.max()).sum()), 3)
    if best != "data_chart":
        return Verdict(best, confidence, second, ())
    odds = {name: point @ row + _CAPTION_FOR_TYPE * (name in named) for name, row in head.chart_types.items()}
    least = min(max(odds.values()), _FURTHER_TYPE)
    return Verdict(best, confidence, second, tuple(sorted(name for name in odds if odds[name] >= least)))


def classify(image: bytes, encoder: Path, head: Head, caption: str = "") -> Verdict:
    return judge(project(embed(image, encoder)), head, caption)
