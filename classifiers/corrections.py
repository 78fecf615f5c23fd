"""Reviewers' corrections of what kind a figure is."""

from msgspec import Struct

from storage.lake import Lake
from storage.records.figures import Kind


class Correction(Struct, frozen=True):
    id: str
    """Of a graphic or a figure."""
    kind: Kind
    chart_types: tuple[str, ...] = ()


class BadCorrections(Exception):
    """The message names the place and the fix."""


def reviewers_corrections(lake: Lake) -> list[Correction]:
    """Those that stand, on figures that the lake still has a picture of."""
    with lake.snapshot() as snapshot:
        rows = snapshot.database.execute(
            "SELECT figure_id, kind, coalesce(chart_types, []) FROM review.figures WHERE kind IS NOT NULL "
            "AND figure_id IN (SELECT figure_id FROM won.graphics WHERE image_path IS NOT NULL) ORDER BY figure_id"
        ).fetchall()
    return [Correction(figure_id, kind, tuple(types)) for figure_id, kind, types in rows]
