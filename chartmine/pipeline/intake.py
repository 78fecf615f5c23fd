"""From the paths that a user gives to sources with paper ids."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from chartmine.errors import UsageError
from chartmine.pipeline.job import Source
from extractors.sources import PaperName, digest, discover, name_of
from storage.lake import Lake
from storage.records.figures import Paper

_SAMPLES = Path(__file__).parents[1] / "samples"
_SUFFIX_DIGITS = 8

_log = logging.getLogger(__name__)


def find_sources(paths: Sequence[str | os.PathLike[str]]) -> list[Path]:
    """One path for each paper. With none given, the bundled samples."""
    found: list[Path] = []
    for path in map(Path, paths or [_SAMPLES]):
        try:
            if not path.is_file() and not path.is_dir():
                raise UsageError(f"no such file or folder: {path}")
            # Not resolved: a link's own name is the paper's name.
            found += discover(Path(os.path.abspath(path)))  # noqa: PTH100
        except OSError as error:
            raise UsageError(f"cannot read {error.filename}: {error.strerror}") from error
    return list(dict.fromkeys(found))


def origin_of(path: str | Path) -> str:
    return Path(path).as_uri()


class _Register:
    """The papers known so far, and the ids that they hold."""

    def __init__(self, lake: Lake) -> None:
        with lake.snapshot(Paper) as snapshot:
            query = snapshot.database.sql
            papers = query("SELECT paper_id, source_sha256, version FROM won.papers").fetchall()
            origins = query("SELECT origin, paper_id FROM won.units WHERE stage = 'extract'").fetchall()
        self.versions: dict[str, int] = {}
        self._by_origin: dict[str, str] = dict(origins)
        self._by_content: dict[str, str] = {}
        for paper in papers:
            self.add(*paper)

    def add(self, paper_id: str, sha256: str, version: int | None) -> None:
        self.versions[paper_id] = version or 0
        self._by_content[paper_id] = sha256

    def paper_id(self, name: PaperName, path: Path, sha256: str) -> str:
        """A source is a known paper if it is in the same place (edited) or has the same content (moved)."""
        if name.on_arxiv:
            return name.name
        if known := self._by_origin.get(origin_of(path)):
            return known
        if self._by_content.get(name.name, sha256) == sha256:
            return name.name
        return f"{name.name}-{sha256[:_SUFFIX_DIGITS]}"


def identify(paths: Sequence[Path], lake: Lake) -> list[Source]:
    """One source for each paper id. Of an arXiv paper's versions, the newest wins."""
    if not paths:
        return []
    register = _Register(lake)
    sources: dict[str, Source] = {}
    for path in paths:
        name, sha256 = name_of(path), digest(path)
        paper_id = register.paper_id(name, path, sha256)
        if (name.version or 0) < register.versions.get(paper_id, 0):
            _log.warning(
                "skipped %s: version %d of that paper is newer", path.name, register.versions[paper_id]
            )
            continue
        register.add(paper_id, sha256, name.version)
        sources[paper_id] = Source(paper_id, str(path), sha256, name.version)
    return list(sources.values())
