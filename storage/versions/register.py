"""The lake's own copy of each version: its manifest, and its rows with every key but without image bytes."""

import re
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from storage.files import Location
from storage.records.ids import file_digest
from storage.versions.manifest import (
    FORMAT_VERSION,
    NAME_PATTERN,
    File,
    Manifest,
    VersionError,
    decode,
    encode,
)

FOLDER = "versions"


class Entry(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    made_at: datetime
    folder: str
    """Where it was written. A folder inside the lake counts from the lake's root, so that it moves with it."""
    rows: File
    manifest: Manifest


def _path(name: str) -> str:
    return f"{FOLDER}/{name}.json"


def find(lake: Location, name: str) -> Entry | None:
    if not re.fullmatch(NAME_PATTERN, name) or not lake.exists(_path(name)):
        return None
    return decode(lake.read(_path(name)), Entry, lake.join(_path(name)))


def entries(lake: Location) -> list[Entry]:
    """The oldest first."""
    paths = [path for path in lake.files(FOLDER) if path.endswith(".json")]
    found = [decode(lake.read(path), Entry, lake.join(path)) for path in paths]
    return sorted(found, key=lambda entry: entry.made_at)


def store_rows(lake: Location, file: Path) -> File:
    digest = file_digest(file)
    stored = File(f"{FOLDER}/rows/{digest}.parquet", file.stat().st_size, digest)
    lake.upload(file, stored.path)
    lake.sync(stored.path, f"{FOLDER}/rows")
    return stored


def add(lake: Location, entry: Entry) -> None:
    """A folder's lake is locked by whoever exports. An object store is asked to refuse a second entry."""
    name = entry.manifest.name
    try:
        if lake.exists(_path(name)):
            raise FileExistsError
        if lake.remote:
            lake.filesystem().pipe_file(lake.join(_path(name)), encode(entry), mode="create")
        else:
            lake.write(_path(name), encode(entry))
            lake.sync(_path(name), FOLDER)
    except FileExistsError as error:
        raise VersionError(f"another export made a version {name} meanwhile") from error
