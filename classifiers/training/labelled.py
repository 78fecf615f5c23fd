"""The committed labels, joined to the graphics of the lakes that hold their papers."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
from msgspec import Struct

from classifiers.download import encoder_path, fetch_encoder
from classifiers.encoder import Vector, embed
from storage.files import Blobs
from storage.lake import Lake
from storage.records.figures import ChartType, Figure, Graphic, GraphicReading, Kind
from storage.records.reading import Reading


class _Label(Struct, frozen=True):
    graphic_id: str
    kind: Kind | None
    """None where it is unclear."""
    chart_types: tuple[ChartType, ...] = ()


class Labelled(Struct, frozen=True):
    graphic_id: str
    paper_id: str
    kind: Kind
    chart_types: tuple[str, ...]
    image: Callable[[], bytes]
    caption: str = ""
    reading: Reading | None = None


def _join(label: _Label, graphic: Graphic, figure: Figure, reading: Reading | None, blobs: Blobs) -> Labelled:
    assert label.kind and graphic.image_path
    image, caption = partial(blobs.get, graphic.image_path), graphic.words(figure)
    return Labelled(
        label.graphic_id, graphic.paper_id, label.kind, label.chart_types, image, caption, reading
    )


def labelled(split: Literal["train", "test"], lakes: Sequence[str]) -> list[Labelled]:
    """The split's clear graphics that the lakes hold."""
    lines = (Path(__file__).parent / "labels" / f"{split}.jsonl").read_bytes()
    labels = {
        label.graphic_id: label for label in msgspec.json.Decoder(_Label).decode_lines(lines) if label.kind
    }
    found = {}
    for lake in map(Lake, lakes):
        with lake.snapshot(Figure, Graphic, GraphicReading) as snapshot:
            figures = {f.figure_id: f for rows in snapshot.by_paper(Figure).values() for f in rows}
            readings = {
                r.graphic_id: r.reading for rows in snapshot.by_paper(GraphicReading).values() for r in rows
            }
            graphics = [g for rows in snapshot.by_paper(Graphic).values() for g in rows if g.image_path]
        for g in graphics:
            if label := labels.get(g.graphic_id):
                found[g.graphic_id] = _join(
                    label, g, figures[g.figure_id], readings.get(g.graphic_id), lake.blobs
                )
    print(f"The lakes hold {len(found)} of the {len(labels)} clear {split} graphics.")
    return [found[name] for name in labels if name in found]


def embedding(item: Labelled) -> Vector:
    """Kept beside the encoder, so that each graphic is embedded once."""
    file = encoder_path().with_suffix("") / f"{item.graphic_id}.npy"
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        np.save(file, embed(item.image(), fetch_encoder()))
    kept: Vector = np.load(file)
    return kept
