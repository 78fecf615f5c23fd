"""The files that others are given. All but the shards are made from the shards, so none can show more than they do."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec import structs

from chartmine.export.card import write_card
from chartmine.export.formats import WRITERS
from chartmine.export.plan import FileFormat, beside_shards
from storage.files import Location
from storage.versions import Manifest, Row, Version
from storage.versions.manifest import MANIFEST, File, encode
from storage.versions.reader import with_images
from storage.versions.rows import ROWS
from storage.versions.shards import write_shards

Watch = Callable[[Iterator[Row], int], Iterable[Row]]
"""Is given the rows and their number, and passes them on: a progress bar."""


def unwatched(rows: Iterator[Row], total: int) -> Iterable[Row]:
    return rows


def public_rows(rows: Iterator[Row], manifest: Manifest, lake: Location) -> Iterator[Row]:
    """From the lake's copy."""
    if manifest.hidden_keys:
        rows = (row.without_keys() if row.split == "test" else row for row in rows)
    return (row.as_reference() for row in rows) if manifest.references_only else with_images(rows, lake)


def _with_files(manifest: Manifest, folder: Path) -> Manifest:
    known = {folder / file.path: file for file in manifest.files}
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return structs.replace(manifest, files=tuple(known.get(path) or File.of(path, folder) for path in paths))


def write_folder(
    rows: Iterator[Row], manifest: Manifest, formats: Iterable[FileFormat], folder: Path, watch: Watch
) -> Manifest:
    """Returns the manifest with the folder's files."""
    forms = beside_shards(formats)
    write_shards(watch(rows, manifest.rows), ROWS[manifest.content], folder)
    manifest = structs.replace(manifest, files=(), settings=manifest.settings | {"formats": forms})
    version = Version(_with_files(manifest, folder), folder)
    for form in forms:
        (folder / form).mkdir()
        WRITERS[form](version, folder / form)
    write_card(version)
    manifest = _with_files(version.manifest, folder)
    (folder / MANIFEST).write_bytes(encode(manifest))
    return manifest
