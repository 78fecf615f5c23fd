"""Leaving out what a model may have been trained on: older papers, and another benchmark's papers and images."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from chartmine.crawl.ids import parse_id
from chartmine.crawl.lists import read_list
from chartmine.errors import UsageError
from chartmine.export.plan import Exclusions, Plan
from chartmine.export.workspace import Workspace
from chartmine.tables import decoded
from extractors.render.fingerprint import fingerprint
from storage.files import Blobs
from storage.records.failures import Refusal
from storage.versions.reader import batches_in
from vision_models.pictures import on_white

_IMAGE_SUFFIXES = frozenset({".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff"})
# A list of paper ids that is larger than this is left to `read_list` to refuse.
_MOST_LIST_BYTES = 64 * 2**20


def _fingerprint(data: bytes, name: object) -> str:
    """On white, as the lake's graphics are."""
    try:
        picture = on_white(data)
    except Refusal as error:
        raise UsageError(f"{name} is not an image that can be read") from error
    return fingerprint(np.asarray(picture))


def _image_columns(schema: pa.Schema) -> Iterator[str]:
    for column in schema:
        kind = getattr(column.type, "value_type", column.type)
        if pa.types.is_binary(kind) or (pa.types.is_struct(kind) and "bytes" in kind.names):
            yield column.name


def _shard_fingerprints(path: Path) -> Iterator[str]:
    """A cell holds an image's bytes, an image as `datasets` stores it, or a list of either."""
    try:
        names = list(_image_columns(pq.read_schema(path)))
    except pa.ArrowException as error:
        raise UsageError(f"{path} is not a Parquet file") from error
    with path.open("rb") as file:
        for batch in batches_in(file, names):
            cells = (cell for column in batch.columns for cell in column.to_pylist())
            images = (one for cell in cells for one in (cell if isinstance(cell, list) else [cell]))
            for data in {image["bytes"] if isinstance(image, dict) else image for image in images}:
                if data:
                    yield _fingerprint(data, f"a cell of {path}")


def _images_in(name: str) -> set[str]:
    root = Path(name).expanduser()
    if not root.exists():
        raise UsageError(f"no such file or folder: {name}")
    found: set[str] = set()
    for path in sorted(root.rglob("[!.]*")) if root.is_dir() else [root]:
        if path.suffix.lower() == ".parquet" and path.is_file():
            found.update(_shard_fingerprints(path))
        elif path.suffix.lower() in _IMAGE_SUFFIXES and path.is_file():
            found.add(_fingerprint(path.read_bytes(), path))
    if not found:
        raise UsageError(f"{name} holds no images: give PNG or JPEG files, or Parquet shards with images")
    return found


def _papers_in(name: str, known: set[str]) -> set[str]:
    """Papers that are not on arXiv go by their ids in the lake, one to a line."""
    path = Path(name).expanduser()
    if not path.is_file():
        if arxiv := parse_id(name):
            return {arxiv.paper_id}
        if name in known:
            return {name}
        raise UsageError(f"--exclude-papers: {name} is no file, arXiv id or paper of the lake")
    with path.open("rb") as file:
        lines = {line.strip() for line in decoded(file.read(_MOST_LIST_BYTES), None)[0].splitlines()}
    local = {line for line in lines & known if not parse_id(line)}
    if local and all(line in local or line[:1] in ("", "#") for line in lines):
        return local
    return local | {one.paper_id for one in read_list(path)}


def read_exclusions(work: Workspace, plan: Plan) -> Exclusions:
    known = (
        {paper for (paper,) in work.fetch("SELECT paper_id FROM papers")} if plan.exclude_papers else set()
    )
    return Exclusions(
        frozenset(paper for name in plan.exclude_papers for paper in _papers_in(name, known)),
        frozenset(one for name in plan.exclude_images for one in _images_in(name)),
    )


def _leave_out_images(work: Workspace, hashes: frozenset[str], blobs: Blobs) -> None:
    """The other benchmark may show one graphic or the whole figure. The lake has hashes only of the first."""
    composed = work.fetch(
        "SELECT figure_id, image_path FROM x_figures SEMI JOIN candidates USING (figure_id) "
        "ANTI JOIN (FROM won.graphics WHERE phash IS NOT NULL) USING (image_path) WHERE image_path IS NOT NULL"
    )
    work.load("theirs", phash=hashes)
    work.load(
        "composed",
        figure_id=(figure for figure, _ in composed),
        phash=(_fingerprint(blobs.get(path), path) for _, path in composed),
    )
    work.database.execute(
        "CREATE TEMP TABLE ours AS SELECT figure_id, phash FROM won.graphics UNION FROM composed"
    )
    work.leave_out(
        "excluded_image",
        "figure_id IN (SELECT figure_id FROM ours JOIN near('ours', 'theirs') USING (phash))",
    )


def leave_out_contaminated(work: Workspace, plan: Plan, excluded: Exclusions, blobs: Blobs) -> None:
    if plan.cutoff:
        later = "SELECT paper_id FROM x_papers WHERE submitted > ?"
        work.leave_out("before_cutoff", f"paper_id NOT IN ({later})", plan.cutoff)
    work.load("excluded", paper_id=excluded.papers)
    work.leave_out("excluded_paper", "paper_id IN (FROM excluded)")
    if excluded.images:
        _leave_out_images(work, excluded.images, blobs)
