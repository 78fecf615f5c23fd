"""Figures that chartmine altered."""

import re
from typing import Literal

from msgspec import Struct

from storage.records.reading import Reading

Effect = Literal["changes", "keeps", "unanswerable"]
EditKind = Literal["legend_swap", "category_swap", "legend_removal", "recolor", "rescale", "node_swap"]


class Edit(Struct, frozen=True, omit_defaults=True):
    """One change to a real figure, in all of its graphics. It holds no geometry, so ids made from it are stable."""

    kind: EditKind
    names: tuple[str, ...] = ()
    """The two series, categories or nodes whose names change places, sorted."""
    colors: tuple[tuple[str, str], ...] = ()
    """Each old colour with its new one."""
    factor: float | None = None
    """By which the value axes are multiplied."""


class Variant(Struct, frozen=True):
    variant_id: str
    figure_id: str
    paper_id: str
    edit: str
    effect: Effect
    """What the edit does to the answers of the questions that it is made for."""
    image_path: str
    reading: Reading | None = None
    """Of a figure with several graphics, that of the one which its first question is about."""
    readings: dict[str, Reading] = {}
    """For a real figure, by graphic id, each one that was read."""
    detail: Edit | None = None
    """For a real figure, exactly what was done."""


def forbids_changes(license_url: str | None) -> bool:
    return bool(re.search(r"creativecommons\.org/licenses/[a-z-]*\bnd\b", license_url or ""))
