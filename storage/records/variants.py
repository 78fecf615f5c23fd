"""Figures that chartmine altered."""

from typing import Literal

from msgspec import Struct

from storage.records.reading import Reading

Effect = Literal["changes", "keeps", "unanswerable"]


class Variant(Struct, frozen=True):
    variant_id: str
    figure_id: str
    paper_id: str
    edit: str
    effect: Effect
    """What the edit does to the answers of the questions that it is made for."""
    image_path: str
    reading: Reading | None = None
