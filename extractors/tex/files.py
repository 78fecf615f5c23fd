"""The files of one paper. Names are looked up in a listing, so nothing outside it can be opened."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import ftfy

from extractors.tex.limits import MAX_FILE_BYTES
from extractors.tex.source import clean
from storage.records.failures import Cause, Refusal

_NOT_RELATIVE = re.compile(r"[/~|]|[A-Za-z]:[/\\]")


class PaperFiles:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.paths = sorted(_list(root))
        self._exact = set(self.paths)
        self._any_case = {path.casefold(): path for path in reversed(self.paths)}
        self._sources: dict[str, str] = {}

    def find(self, names: Sequence[str], folders: Sequence[str]) -> str:
        """The first of `names` in any of `folders`. Another letter case counts when nothing else does."""
        tried = [posixpath.normpath(posixpath.join(folder, name)) for name in names for folder in folders]
        for path in tried:
            if path in self._exact:
                return path
        for path in tried:
            if path.casefold() in self._any_case:
                return self._any_case[path.casefold()]
        if _NOT_RELATIVE.match(names[-1]) or tried[0].startswith("../"):
            raise Refusal(Cause.UNSAFE_PATH, f"{names[-1]} is outside the paper's folder")
        raise Refusal(Cause.MISSING_FILE, f"{names[-1]} is not among the paper's files")

    def text(self, path: str) -> str:
        file = self._root / path
        if file.stat().st_size > MAX_FILE_BYTES:
            raise Refusal(Cause.OVER_LIMIT, f"{path} is larger than {MAX_FILE_BYTES:,} bytes")
        try:
            return ftfy.guess_bytes(file.read_bytes())[0]
        except UnicodeError as error:
            raise Refusal(Cause.TEX_ERROR, f"{path} is not text: {error}") from error

    def source(self, path: str) -> str:
        """The cleaned text of a TeX file."""
        if path not in self._sources:
            self._sources[path] = clean(self.text(path))
        return self._sources[path]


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
