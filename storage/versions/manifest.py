"""What a version says of itself. It holds no time and no path outside the version."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from storage.files import LakeError
from storage.records.ids import file_digest
from storage.records.splits import Split
from storage.versions.rows import Content

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
LONGEST_NAME = 64
NAME_PATTERN = rf"[A-Za-z0-9][A-Za-z0-9._-]{{0,{LONGEST_NAME - 1}}}"

T = TypeVar("T")


class VersionError(LakeError):
    """A version cannot be made, read or published. The message says what to do."""


class Mendable(VersionError):
    """The same command works with more `flags`, or after another command, whose words are `first`."""

    def __init__(self, message: str, *, flags: tuple[str, ...] = (), first: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.flags, self.first = flags, first


class File(Struct, frozen=True):
    # A manifest may come from anyone, so it cannot name a file outside its folder.
    path: Annotated[str, Meta(pattern=r"^(\w[\w.-]*/)*\w[\w.-]*\Z")]
    size: int
    sha256: str

    @classmethod
    def of(cls, file: Path, root: Path) -> File:
        return cls(file.relative_to(root).as_posix(), file.stat().st_size, file_digest(file))


class Count(Struct, frozen=True):
    rows: int
    figures: int
    papers: int


class Erratum(Struct, frozen=True):
    """A key of an earlier version that this one corrects."""

    version: str
    old_id: str
    new_id: str
    question: str
    old_answer: str
    new_answer: str
    old_tolerance: float | None
    new_tolerance: float | None


class Manifest(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    name: Annotated[str, Meta(pattern=rf"^{NAME_PATTERN}\Z")]
    content: Content
    chartmine: str
    """The release that made it."""
    settings: dict[str, Any]
    hidden_keys: bool
    """Whether the test split's keys stay in the lake."""
    references_only: bool
    unlicensed: int
    """Rows whose paper has no licence that lets others pass its figures on."""
    splits: dict[Split, Count]
    left_out: dict[str, int]
    """Rows, by reason. A row can have several."""
    errata: tuple[Erratum, ...] = ()
    hidden_errata: int = 0
    """Corrections that are not listed, because that would show a hidden key."""
    files: tuple[File, ...] = ()

    @property
    def rows(self) -> int:
        return sum(count.rows for count in self.splits.values())

    def shards(self, split: Split) -> list[File]:
        return [file for file in self.files if file.path.startswith(f"data/{split}-")]


class _Stamp(Struct):
    format_version: int


def decode(data: bytes, record: type[T], where: object) -> T:
    """The format is looked at first, since a newer one may differ in any other field."""
    try:
        found = msgspec.json.decode(data, type=_Stamp).format_version
        if found > FORMAT_VERSION:
            raise VersionError(
                f"{where} has format {found}, and this chartmine reads up to {FORMAT_VERSION}: upgrade chartmine"
            )
        return msgspec.json.decode(data, type=record)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise VersionError(f"{where} is damaged, or is not chartmine's: {error}") from error


def encode(record: Struct) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise VersionError(f"{folder} is not a version: it has no {MANIFEST}")
    return decode((folder / MANIFEST).read_bytes(), Manifest, folder / MANIFEST)
