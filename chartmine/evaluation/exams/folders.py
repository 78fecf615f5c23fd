"""A packet's files, with their hashes. Exams and twin tests keep theirs alike."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from chartmine.errors import UsageError
from storage.files import Location
from storage.versions.manifest import File


def listed(files: Mapping[str, bytes]) -> tuple[File, ...]:
    return tuple(File(path, len(data), hashlib.sha256(data).hexdigest()) for path, data in files.items())


def read_listed(place: Location, wanted: Iterable[File]) -> tuple[dict[str, bytes], list[str]]:
    """The files that are there, by path, and a fault for each that is missing or has changed."""
    files, faults = {}, []
    for file in wanted:
        if not place.exists(file.path):
            faults.append(f"{file.path} is missing")
            continue
        files[file.path] = data = place.read(file.path)
        if hashlib.sha256(data).hexdigest() != file.sha256:
            faults.append(f"{file.path} has changed")
    return files, faults


def check_unused(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UsageError(f"{folder} is in use: --out takes a new or empty folder")


def write_whole(folder: Path, files: Mapping[str, bytes]) -> None:
    """The folder appears whole or not at all, and nothing is overwritten."""
    check_unused(folder)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".chartmine-", dir=folder.parent) as scratch:
        draft = Path(scratch, "packet")
        for path, data in files.items():
            Location(str(draft)).write(path, data)
        draft.replace(folder)
