"""Opening a version, and streaming its rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, cast

import msgspec
from msgspec import Struct, structs

from storage.files import Blobs, Location
from storage.records.splits import Split
from storage.versions import register
from storage.versions.manifest import MANIFEST, Manifest, VersionError, read_manifest
from storage.versions.rows import ROWS, Picture, QuestionRow, Row

if TYPE_CHECKING:
    import pyarrow as pa

_BATCH_ROWS = 100


def batches_in(file: BinaryIO, names: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
    """One row group is held at a time."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        shard = pq.ParquetFile(file)
        for group in range(shard.num_row_groups):
            yield from shard.read_row_group(group, names, use_threads=False).to_batches(_BATCH_ROWS)
    except pa.ArrowException as error:
        raise VersionError(
            f"a shard is damaged, and `chartmine versions verify` says which: {error}"
        ) from error


def rows_in(batches: Iterator[pa.RecordBatch], record: type[Row]) -> Iterator[Row]:
    for batch in batches:
        yield from msgspec.convert(batch.to_pylist(), list[record])  # type: ignore[valid-type]


def with_images(rows: Iterator[Row], lake: Location) -> Iterator[Row]:
    """A figure's rows come together, so its image is read once."""
    picture = None
    for row in rows:
        assert row.image
        if picture is None or picture.path != row.image.path:
            picture = Picture(Blobs(lake).get(row.image.in_lake), row.image.path)
        yield structs.replace(row, image=picture)


class Version(Struct, frozen=True):
    manifest: Manifest
    folder: Path
    """What others are given. It may be gone if the version is in a lake."""
    lake: Location | None = None
    entry: register.Entry | None = None
    """Set if the lake made this version. Rows then come from the lake, with every key and image."""

    @property
    def has_keys(self) -> bool:
        """Whether every row comes with its key."""
        return bool(self.entry) or not (self.manifest.hidden_keys and "test" in self.manifest.splits)

    def batches(self, names: Sequence[str] | None = None, split: Split | None = None) -> Iterator[Any]:
        """Arrow batches of the named columns. `split` only spares the shards of the other splits."""
        if self.lake and self.entry:
            place, files = self.lake, [self.entry.rows]
        else:
            place = Location(str(self.folder))
            files = [
                file
                for one in ([split] if split else self.manifest.splits)
                for file in self.manifest.shards(one)
            ]
        for file in files:
            if not place.exists(file.path):
                raise VersionError(f"version {self.manifest.name} has lost {place.join(file.path)}")
            with place.open(file.path) as opened:
                yield from batches_in(opened, names)

    def rows(self, split: Split | None = None, *, images: bool = True) -> Iterator[Row]:
        """By split, paper and figure. Without `images`, no `Picture` holds bytes."""
        rows = rows_in(self.batches(split=split), ROWS[self.manifest.content])
        rows = (row for row in rows if split in (None, row.split))
        if self.lake and self.entry:
            return with_images(rows, self.lake) if images else rows
        if images:
            return rows
        return (structs.replace(row, image=row.image and Picture(None, row.image.path)) for row in rows)

    def questions(self, split: Split | None = None, *, images: bool = True) -> Iterator[QuestionRow]:
        if self.manifest.content != "questions":
            raise VersionError(
                f"version {self.manifest.name} holds {self.manifest.content}, and no questions"
            )
        return cast(Iterator[QuestionRow], self.rows(split, images=images))


def registered(lake: Location, entry: register.Entry) -> Version:
    return Version(entry.manifest, Path(lake.url, entry.folder), lake, entry)


def open_version(name_or_folder: str, lake: Location | None = None) -> Version:
    """A name in the lake, else a folder. A folder that this lake made has its hidden keys too."""
    if lake and (entry := register.find(lake, name_or_folder)):
        return registered(lake, entry)
    folder = Path(name_or_folder).expanduser()
    if not folder.is_dir():
        known = ", ".join(entry.manifest.name for entry in register.entries(lake)) if lake else ""
        hint = (
            f"the lake has {known}"
            if known
            else f"give a name from `chartmine export`, or a folder with a {MANIFEST}"
        )
        raise VersionError(f"no version {name_or_folder!r}: {hint}")
    manifest = read_manifest(folder)
    entry = register.find(lake, manifest.name) if lake else None
    if entry and all(entry.manifest.shards(one) == manifest.shards(one) for one in entry.manifest.splits):
        return Version(manifest, folder, lake, entry)
    return Version(manifest, folder)
