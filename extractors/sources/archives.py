"""Unpacks what arXiv and authors hand out. The content decides the format: arXiv's `.gz` is often a tar."""

import errno
import gzip
import io
import lzma
import posixpath
import stat
import tarfile
import zipfile
import zlib
from pathlib import Path

from extractors.sources.destination import Destination
from extractors.sources.limits import MAX_LONE_FILE_BYTES, Allowance
from storage.records.failures import Cause, Refusal

_GZIP, _ZIP, _PDF = b"\x1f\x8b", b"PK", b"%PDF-"
# Longer than any path that a link in a zip could name.
_MAX_LINK_BYTES = 4096
# The kinds of tar header that hold the next member's long name or attributes, and far more than those take.
_EXTENDING = (b"L", b"K", b"x", b"X", b"g")
_MAX_HEADER_BYTES = 1 << 20
# zipfile raises RuntimeError for a password, and its subclass NotImplementedError for an unknown compression.
# Both libraries use a header's numbers unchecked, which gives the last three.
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    OSError,
    ValueError,
    IndexError,
    OverflowError,
)
# gzip and bzip2 give no number, and a wild offset is an invalid argument. Any other is the disk's trouble.
_DAMAGE_NUMBERS = (None, errno.EINVAL)


class _Header(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        """tarfile's hook for subclasses. It would read a long name into memory whatever size is claimed."""
        if self.type in _EXTENDING and not 0 <= self.size <= _MAX_HEADER_BYTES:
            raise ValueError(f"a header claims {self.size:,} bytes")
        return super()._proc_member(archive)  # type: ignore[misc, no-any-return]


def _open_tar(source: Path) -> tarfile.TarFile | None:
    try:
        return tarfile.open(source, tarinfo=_Header)
    except tarfile.TarError:
        return None


def _beside(name: str, target: str) -> str:
    return posixpath.join(posixpath.dirname(name), target)


def _untar(archive: tarfile.TarFile, into: Destination) -> None:
    with archive:
        for member in archive:
            if member.size < 0:
                raise tarfile.ReadError("a member's size is negative")
            if member.isfile() and (content := archive.extractfile(member)):
                into.add_file(member.name, member.size, content)
            elif member.issym():
                into.add_link(member.name, _beside(member.name, member.linkname))
            elif member.islnk():
                into.add_link(member.name, member.linkname)
            else:
                into.allowance.take(member.size)
                if not member.isdir():
                    into.refuse(member.name, "it is a device or a pipe")
        # tarfile takes a cut between members for the end. A whole tar ends in zeros, and gzip then checks its sum.
        if not archive.fileobj.read(MAX_LONE_FILE_BYTES):
            raise EOFError("it ends too early")


def _unzip(source: Path, into: Destination) -> None:
    with zipfile.ZipFile(source) as archive:
        declared = Allowance()
        for member in archive.infolist():
            declared.take(member.file_size)
        for member in archive.infolist():
            if member.filename.endswith("/"):
                continue
            with archive.open(member) as content:
                if stat.S_ISLNK(member.external_attr >> 16):
                    target = content.read(_MAX_LINK_BYTES).decode(errors="replace")
                    into.add_link(member.filename, _beside(member.filename, target))
                else:
                    into.add_file(member.filename, member.file_size, content)


def _gunzip(source: Path, into: Destination) -> None:
    with gzip.open(source) as file:
        content = file.read(MAX_LONE_FILE_BYTES + 1)
    if len(content) > MAX_LONE_FILE_BYTES:
        raise Refusal(Cause.OVER_LIMIT, f"the gzipped file is larger than {MAX_LONE_FILE_BYTES >> 20} MiB")
    into.add_file("main.pdf" if content.startswith(_PDF) else "main.tex", len(content), io.BytesIO(content))


def unpack_archive(source: Path, into: Destination) -> None:
    Allowance().take(source.stat().st_size)
    with source.open("rb") as file:
        head = file.read(len(_PDF))
    try:
        if not head:
            raise Refusal(Cause.EMPTY_SOURCE, "the file is empty")
        if head.startswith(_PDF):
            raise Refusal(Cause.PDF_ONLY, "the source is a PDF, with no TeX")
        if tar := _open_tar(source):
            _untar(tar, into)
        elif head.startswith(_ZIP):
            _unzip(source, into)
        elif head.startswith(_GZIP):
            _gunzip(source, into)
        else:
            raise Refusal(Cause.BAD_ARCHIVE, "the file is not a tar, zip, gzip or .tex file")
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno not in _DAMAGE_NUMBERS:
            raise
        raise Refusal(Cause.BAD_ARCHIVE, f"the archive is truncated or damaged: {error}") from error
