"""arXiv's metadata snapshot, as Kaggle serves it: one JSON object a line, plain or in a zip."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import date
from email.utils import parsedate
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct, field

from chartmine.crawl.ids import parse_id
from chartmine.crawl.names import plain_text, split_authors
from chartmine.errors import UsageError
from storage.records.crawl import Listing

# A paper with 3,000 authors takes a few hundred kilobytes.
_MAX_LINE_BYTES = 4 << 20
# Bad lines before the first good one, past which the file is no snapshot.
_MAX_BAD_START = 100
_MAX_NAMED = 5


class _Version(Struct, frozen=True, gc=False):
    created: str


class Entry(Struct, frozen=True, gc=False):
    """A line as it is written. Making a `Listing` of it costs ten times as much, so filters come first."""

    id: str
    title: str
    authors: str
    categories: str
    versions: tuple[_Version, ...]
    license: str | None = None
    comments: str | None = None
    journal_ref: str | None = field(default=None, name="journal-ref")

    def __post_init__(self) -> None:
        if not self.versions:
            raise ValueError("the paper has no versions")

    def dates(self) -> list[date]:
        """Of each version. Raises ValueError."""
        parsed = [parsedate(version.created) for version in self.versions]
        if None in parsed:
            raise ValueError("a version's date cannot be read")
        return [date(*fields[:3]) for fields in parsed if fields]

    def listing(self) -> Listing:
        """Raises ValueError."""
        if str(parse_id(self.id)) != self.id:
            raise ValueError(f"{self.id[:40]!r} is not an arXiv id")
        return Listing(
            self.id,
            len(self.versions),
            title=plain_text(self.title) or None,
            authors=split_authors(self.authors),
            categories=tuple(self.categories.split()),
            submitted=self.dates()[0],
            license=self.license,
            comments=" ".join((self.comments or "").split()) or None,
            journal_ref=" ".join((self.journal_ref or "").split()) or None,
        )


class Described(Struct, frozen=True):
    listing: Listing
    dates: list[date]
    """Of each version."""


def _open(path: Path, stack: ExitStack) -> IO[bytes]:
    if path.suffix.lower() == ".gz":
        return io.BufferedReader(stack.enter_context(gzip.open(path)))
    if path.suffix.lower() != ".zip":
        return stack.enter_context(path.open("rb"))
    archive = stack.enter_context(zipfile.ZipFile(path))
    members = [item for item in archive.infolist() if item.filename.endswith((".json", ".jsonl"))]
    if not members:
        raise UsageError(f"{path} holds no .json file")
    largest = max(members, key=lambda item: item.file_size)
    return io.BufferedReader(stack.enter_context(archive.open(largest)))  # type: ignore[type-var]


def _lines(path: Path, note: Callable[[str], None]) -> Iterator[tuple[int, bytes]]:
    number = 0
    try:
        with ExitStack() as stack:
            file = _open(path, stack)
            while line := file.readline(_MAX_LINE_BYTES):
                number += 1
                rest = line
                while len(rest) == _MAX_LINE_BYTES and not rest.endswith(b"\n"):
                    rest = file.readline(_MAX_LINE_BYTES)
                if not line.isspace():
                    yield number, line.removeprefix(b"\xef\xbb\xbf")
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        if not number:
            raise UsageError(f"cannot read {path}: {cause}") from error
        note(f"{path.name} is damaged after line {number:,}: {cause}")


def read_snapshot(
    path: Path, wanted: Callable[[Entry], bool], note: Callable[[str], None]
) -> Iterator[Described]:
    """Bad lines are skipped, and noted together at the end."""
    decoder = msgspec.json.Decoder(Entry)
    good, bad, named = 0, 0, list[str]()
    for number, line in _lines(path, note):
        try:
            entry = decoder.decode(line)
            good += 1
            if wanted(entry):
                yield Described(entry.listing(), entry.dates())
        except (ValueError, OverflowError, RecursionError) as error:
            bad += 1
            if bad <= _MAX_NAMED:
                named.append(f"line {number:,}: {error}")
            if not good and bad > _MAX_BAD_START:
                break
    if not good:
        raise UsageError(f"{path} is not arXiv's metadata snapshot ({named[0] if named else 'it is empty'})")
    if bad:
        note(f"{path.name}: bad lines skipped: {bad:,} ({'; '.join(named)})")
