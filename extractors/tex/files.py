"""The files of one paper. Names are looked up in a listing, so nothing outside it can be opened."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import ftfy

from extractors.tex.limits import MAX_FILE_BYTES
from extractors.tex.source import clean
from storage.records.failures import Cause, Refusal

_NOT_RELATIVE = re.compile(r"[/~|]|[A-Za-z]:[/\\]")
_INPUT_ENCODING = re.compile(r"\\(?:usepackage|RequirePackage)\s*\[\s*([\w-]{1,20})\s*\]\s*\{inputenc\}")
_CODECS = {
    "utf8": "utf-8", "utf8x": "utf-8", "ansinew": "cp1252", "applemac": "mac-roman", "macce": "mac-latin2",
    "maccyr": "mac-cyrillic", "latin1": "cp1252", "koi8-ru": "koi8-u", "iso88595": "iso8859-5",
    **{name: name for name in ("latin2", "latin3", "latin4", "latin5", "latin9", "latin10", "koi8-r", "koi8-u")},
    **{f"cp{page}": f"cp{page}" for page in (437, 850, 852, 858, 865, 866, 1250, 1251, 1252, 1257)},
}  # fmt: skip
"""Python's names for the options of `inputenc`. Papers that say Latin-1 use the Windows quotes too."""


def declared_codec(source: str) -> str | None:
    return next(filter(None, map(_CODECS.get, reversed(_INPUT_ENCODING.findall(source)))), None)


def as_utf8(source: str) -> str:
    """Decoded source, for TeX to read again."""
    return _INPUT_ENCODING.sub(r"\\usepackage[utf8]{inputenc}", source)


def is_outside(path: str) -> bool:
    return bool(_NOT_RELATIVE.match(path)) or f"{posixpath.normpath(path)}/".startswith("../")


def _loosely(path: str) -> str:
    """Other systems ignore letter case, and macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", path).casefold()


class PaperFiles:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.paths = sorted(_list(root))
        self._exact = set(self.paths)
        self._any_case = {_loosely(path): path for path in reversed(self.paths)}
        self.codec: str | None = None
        """The encoding that the document being read declares."""
        self._sources: dict[tuple[str, str | None], str] = {}
        self._clean = cache(clean)

    def find(self, names: Sequence[str], folders: Sequence[str]) -> str:
        """The first of `names` in any of `folders`. Another letter case counts when nothing else does."""
        tried = [posixpath.normpath(posixpath.join(folder, name)) for name in names for folder in folders]
        for path in tried:
            if path in self._exact:
                return path
        for path in tried:
            if found := self._any_case.get(_loosely(path)):
                return found
        if is_outside(tried[0]) or _NOT_RELATIVE.match(names[-1]):
            raise Refusal(Cause.UNSAFE_PATH, f"{names[-1]} is outside the paper's folder")
        raise Refusal(Cause.MISSING_FILE, f"{names[-1]} is not among the paper's files")

    def text(self, path: str) -> str:
        file = self._root / path
        if file.stat().st_size > MAX_FILE_BYTES:
            raise Refusal(Cause.OVER_LIMIT, f"{path} is larger than {MAX_FILE_BYTES:,} bytes")
        try:
            data = file.read_bytes()
            return data.decode(self.codec, "replace") if self.codec else ftfy.guess_bytes(data)[0]
        except UnicodeError as error:
            raise Refusal(Cause.TEX_ERROR, f"{path} is not text: {error}") from error

    def source(self, path: str) -> str:
        """The cleaned text of a TeX file."""
        key = path, self.codec
        if key not in self._sources:
            self._sources[key] = self._clean(self.text(path))
        return self._sources[key]


def _list(root: Path) -> Iterable[str]:
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        with os.scandir(root / folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{folder}{entry.name}/")
                elif entry.is_file(follow_symlinks=False):
                    yield folder + entry.name
