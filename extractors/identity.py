"""A figure's id follows what it shows, so that renumbering it or mending its caption keeps its reviews."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from extractors.outline import Drawing, FoundFigure, Picture, pictures_of
from storage.records.ids import content_id, file_digest


def figure_ids(paper_id: str, figures: Sequence[FoundFigure], root: Path) -> list[str]:
    digest = cache(file_digest)

    def source_of(item: Picture | Drawing) -> object:
        shown = [(digest(root / p.file), p.page, p.trim, p.viewport, p.angle) for p in pictures_of(item)]
        return shown, item.tex.split() if isinstance(item, Drawing) else None

    ids = []
    seen: Counter[str] = Counter()
    for figure in figures:
        source = content_id(
            [source_of(placed.item) for placed in figure.graphics] or figure.labels or figure.caption
        )
        # A paper may print the same picture twice.
        seen[source] += 1
        ids.append(content_id(paper_id, source, seen[source]))
    return ids
