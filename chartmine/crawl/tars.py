"""arXiv's bulk source tars, in which each paper is one member: `2401/2401.01234.gz` or `0112/cs0112017.pdf`."""

import re
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from chartmine.errors import UsageError
from extractors.sources import arxiv_name

_TAR_NAME = re.compile(r"arXiv_src_(\d{4})_\d+\.tar", re.IGNORECASE)
_MEMBER_SUFFIX = re.compile(r"(?:\.tar)?\.(?:gz|pdf)$")
_END_OF_ARCHIVE = bytes(tarfile.BLOCKSIZE)


class Member(Struct, frozen=True):
    paper_id: str
    modified: float
    """Seconds since 1970."""
    tar: Path
    offset: int
    size: int

    def read(self) -> bytes:
        with self.tar.open("rb") as file:
            file.seek(self.offset)
            return file.read(self.size)


def find_tars(place: Path) -> list[Path]:
    if not place.exists():
        raise UsageError(f"no such file or folder: {place}")
    tars = [place] if place.is_file() else sorted(path for path in place.rglob("*.tar") if path.is_file())
    tars = [path for path in tars if not path.name.startswith(("arXiv_pdf_", "._"))]
    if not tars:
        raise UsageError(f"{place} holds no source tars, such as arXiv_src_2401_001.tar")
    return tars


def month_of_tar(path: Path) -> str | None:
    """YYMM, which the ids of all its papers share. None if the tar has been renamed."""
    match = _TAR_NAME.fullmatch(path.name)
    return match[1] if match else None


def month_of_paper(paper_id: str) -> str:
    return paper_id.rpartition("/")[2][:4]


def _headers(path: Path) -> Iterator[tarfile.TarInfo]:
    size = path.stat().st_size
    with path.open("rb") as file, tarfile.open(fileobj=file, mode="r:") as tar:
        for header in tar:
            if header.offset_data + header.size > size:
                raise tarfile.ReadError(f"it ends inside {header.name[:80]!r}")
            yield header
        # tarfile takes a missing or broken header for the end.
        file.seek(tar.offset)
        if file.read(tarfile.BLOCKSIZE) != _END_OF_ARCHIVE:
            raise tarfile.ReadError(f"it breaks off at byte {tar.offset:,}")


def members(path: Path, note: Callable[[str], None]) -> Iterator[Member]:
    """Reads only headers. A damaged tar gives the papers that come before the damage."""
    strangers = 0
    try:
        for header in _headers(path):
            name = arxiv_name(_MEMBER_SUFFIX.sub("", header.name.rpartition("/")[2]))
            if name and header.isfile():
                yield Member(name.name, header.mtime, path, header.offset_data, header.size)
            elif not header.isdir():
                strangers += 1
    except (tarfile.TarError, OSError, ValueError) as error:
        note(f"{path.name} is truncated or damaged, so download it again: {error}")
    if strangers:
        note(f"{path.name}: members skipped for not being papers: {strangers:,}")
