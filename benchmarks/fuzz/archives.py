"""The archive reader. An input's first byte says how the rest becomes an archive, and the second how it is packed."""

import bz2
import gzip
import io
import lzma
import stat
import tarfile
import warnings
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from benchmarks.fuzz import REPOSITORY
from extractors.sources import limits, unpack
from storage.records.failures import Refusal

_BLOCK, _CHECKSUM = tarfile.BLOCKSIZE, slice(148, 156)
_ODD = (
    b"0|a/main.tex|x\n2|b|a\n1|c.tex|a/main.tex\n5|d|\n6|e|\n2|a/up|..\n0|../f|x\nx|g.tex|GNU.sparse.map=0,1"
)

# A hundredth of the real allowance, so that bombs do not take the time.
limits.MAX_BYTES //= 100
limits.MAX_ENTRIES //= 100


def _members(recipe: bytes) -> Iterator[tuple[bytes, str, bytes]]:
    """Each line is `kind|name|content or target`, with tar's letters for the kinds."""
    for line in recipe.split(b"\n"):
        kind, name, rest = [*line.split(b"|", 2), b"", b""][:3]
        yield kind[:1] or tarfile.REGTYPE, name.decode(errors="surrogateescape"), rest


def _tar(recipe: bytes) -> bytes:
    blocks = []
    for kind, name, rest in _members(recipe):
        member, text = tarfile.TarInfo(name), rest.decode(errors="surrogateescape")
        if kind == tarfile.XHDTYPE:
            member.pax_headers = dict(pair.partition("=")[::2] for pair in text.split(";") if pair.isascii())
        else:
            member.type = kind
        if member.issym() or member.islnk():
            member.linkname, rest = text, b""
        member.size = len(rest)
        blocks += [member.tobuf(), rest, bytes(-len(rest) % _BLOCK)]
    return b"".join(blocks) + bytes(2 * _BLOCK)


def _zip(recipe: bytes, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive, warnings.catch_warnings(action="ignore"):
        for kind, name, rest in _members(recipe):
            member = zipfile.ZipInfo(name.encode(errors="replace").decode())
            member.external_attr = (stat.S_IFLNK if kind == tarfile.SYMTYPE else stat.S_IFREG) << 16
            archive.writestr(member, rest, method)
    return file.getvalue()


def _summed(tar: bytes) -> bytes:
    """With the right checksum in each header."""
    blocks = [bytearray(tar[at : at + _BLOCK]) for at in range(0, len(tar), _BLOCK)]
    for block in blocks:
        if b"ustar" in block:
            block[_CHECKSUM] = b" " * 8
            block[_CHECKSUM] = b"%06o\0 " % sum(block)
    return b"".join(blocks)


_BUILDERS: list[Callable[[bytes], bytes]] = [bytes, _summed, _tar, _zip]
_PACKERS: list[Callable[[bytes], bytes]] = [
    bytes,
    gzip.compress,
    lambda data: bz2.compress(data, 1),
    lambda data: lzma.compress(data, preset=0),
]


def seeds() -> Iterator[bytes]:
    for paper in [*REPOSITORY.glob("tests/cases/*/paper"), *REPOSITORY.glob("chartmine/samples/*")]:
        recipe = b"\n".join(
            b"0|%s|text" % bytes(file.relative_to(paper)) for file in sorted(paper.rglob("*.*"))
        )
        yield from (b"\2\1" + recipe, b"\3\0" + recipe)
    yield from (
        b"\2\0" + _ODD,
        b"\3\0" + _ODD,
        b"\1\0" + _tar(_ODD),
        b"\1\1" + _tar(b"S|a.tex|x"),
        b"\0\1\\tex",
    )
    yield from (b"\1\0" + _tar(b"%c|a|x\n0|b.tex|x" % kind) for kind in b"LKg")
    for pack in _PACKERS:
        yield from (b"\0\0" + pack(_tar(_ODD)), b"\0\0" + pack(b"\\documentclass"))
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        yield b"\0\0" + _zip(b"0|main.tex|text text text\n2|b|main.tex", method)


def tokens() -> Iterator[bytes]:
    yield from rb"../ ./ / \ . .tex .pdf ._ __MACOSX/ 00README %PDF- PK ustar -1 99999999999 -0000001000".split()
    yield from (b"\n%c|a|" % kind for kind in b"0125LKSxg")
    yield from (b";%s=" % key for key in b"path linkpath size mtime hdrcharset".split())
    yield from (
        b";GNU.sparse.%s=1" % key for key in b"map size major minor name realsize offset numbytes".split()
    )
    yield from (
        b";GNU.sparse.major=1;GNU.sparse.minor=0",
        b"a/" * 16,
        b"n" * 64,
        b"\xff" * 12,
        b"\x80\0\0\0\0\1",
        b"PK\6\6",
        b"PK\6\7",
    )


def check(data: bytes, scratch: Path) -> None:
    builder, packer = data.ljust(2, b"\0")[:2]
    source, root = scratch / "source", scratch / "paper"
    source.write_bytes(_PACKERS[packer % len(_PACKERS)](_BUILDERS[builder % len(_BUILDERS)](data[2:])))
    try:
        problems = unpack(source, root)
    except Refusal as refusal:
        problems = (refusal.problem,)
    msgspec.json.encode(problems)  # Text that is not valid Unicode cannot be stored.
    entries = [path.lstat() for path in root.rglob("*")]
    files = [entry for entry in entries if not stat.S_ISDIR(entry.st_mode)]
    assert all(stat.S_ISREG(file.st_mode) for file in files), "a link or a device was made"
    assert len(files) <= limits.MAX_ENTRIES, "too many files were made"
    assert sum(file.st_size for file in files) <= limits.MAX_BYTES, "too much was written"
