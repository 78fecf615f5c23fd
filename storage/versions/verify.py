"""Whether a version is still what its manifest says."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from storage.files import Location
from storage.versions.manifest import MANIFEST, File, read_manifest
from storage.versions.reader import Version
from storage.versions.rows import Picture


def _fault(place: Location, path: str, sha256: str) -> Iterator[str]:
    if not place.exists(path):
        yield f"missing: {place.join(path)}"
        return
    with place.open(path) as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != sha256:  # type: ignore[call-overload]
            yield f"changed: {place.join(path)}"


def _unlisted(folder: Path, files: tuple[File, ...]) -> Iterator[str]:
    """Hidden files, such as those that git or a download leaves, are no part of a version."""
    listed = {MANIFEST, *(file.path for file in files)}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if (
            path.is_file()
            and name.as_posix() not in listed
            and not any(part.startswith(".") for part in name.parts)
        ):
            yield f"not in the manifest: {path}"


def folder_faults(version: Version) -> Iterator[str]:
    folder, manifest = version.folder, version.manifest
    if not (folder / MANIFEST).is_file():
        yield f"missing: {folder / MANIFEST}"
        return
    if read_manifest(folder) != manifest:
        yield f"changed: {folder / MANIFEST}"
    for file in manifest.files:
        yield from _fault(Location(str(folder)), file.path, file.sha256)
    yield from _unlisted(folder, manifest.files)


def lake_faults(version: Version) -> Iterator[str]:
    """Of the lake's copy of the rows, and of the images that they name."""
    if not (version.lake and version.entry):
        return
    if faults := list(_fault(version.lake, version.entry.rows.path, version.entry.rows.sha256)):
        yield from faults
        return
    names = {
        name for batch in version.batches(["image"]) for name in batch["image"].field("path").to_pylist()
    }
    for name in sorted(names):
        yield from _fault(version.lake, Picture(None, name).in_lake, Path(name).stem)
