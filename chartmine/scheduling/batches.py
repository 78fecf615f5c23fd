"""Batches of papers, kept in the lake so that XCom holds only their keys."""

import math
from collections.abc import Sequence
from pathlib import Path

import msgspec

from chartmine.pipeline.job import Source
from extractors.sources import digest
from storage.lake import Lake
from storage.records.figures import Paper
from storage.records.ids import content_id


def _path(key: str) -> str:
    return f"tasks/{key}.json"


def store_batches(lake: Lake, sources: Sequence[Source], papers: int, max_batches: int) -> list[str]:
    """A batch has more than `papers` only if there would be too many otherwise."""
    size = max(papers, math.ceil(len(sources) / max_batches))
    keys = []
    for start in range(0, len(sources), size):
        batch = sources[start : start + size]
        keys.append(content_id(batch))
        lake.location.write(_path(keys[-1]), msgspec.json.encode(batch))
    return keys


def load_batch(lake: Lake, key: str) -> list[Source]:
    return msgspec.json.decode(lake.location.read(_path(key)), type=list[Source])


def _as_it_is_now(source: Source) -> Source:
    if source.in_lake:
        return source
    if not Path(source.path).exists():
        raise FileNotFoundError(f"this worker cannot see {source.path}")
    return msgspec.structs.replace(source, sha256=digest(Path(source.path)))


def still_current(lake: Lake, batch: Sequence[Source]) -> list[Source]:
    """A task may be cleared long after its batch was listed, and must not bring an old source back."""
    with lake.snapshot(Paper) as snapshot:
        papers = snapshot.by_paper(Paper, [source.paper_id for source in batch])
    return [
        _as_it_is_now(source)
        for source in batch
        if all((paper.version or 0) <= (source.version or 0) for paper in papers[source.paper_id])
    ]
