"""The folder that a source is unpacked into. Nothing lands outside it, and it holds no links."""

import posixpath
import shutil
from pathlib import Path, PurePosixPath
from typing import IO

from extractors.sources.limits import MAX_DEPTH, Allowance
from extractors.sources.names import printable
from storage.records.failures import Cause, Problem

# The most bytes that common file systems take in one name, and less than they take in a path.
_MAX_NAME_BYTES = 255
_MAX_PATH_BYTES = 2048


def _inside(name: str) -> PurePosixPath | None:
    path = PurePosixPath(posixpath.normpath(name.replace("\\", "/")))
    return None if path.is_absolute() or ".." in path.parts or not path.parts or "\0" in name else path


class Destination:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.problems: list[Problem] = []
        self.allowance = Allowance()
        self._links: list[tuple[str, str]] = []

    def refuse(self, name: str, why: str, cause: Cause = Cause.UNSAFE_PATH) -> None:
        self.problems.append(Problem(cause, f"{printable(name)[:200]!r} was left out: {why}"))

    def add_file(self, name: str, size: int, content: IO[bytes]) -> None:
        self.allowance.take(size)
        path = _inside(printable(name))
        if path is None:
            self.refuse(name, "it would land outside the paper's folder")
        elif path.name.startswith("._") or "__MACOSX" in path.parts:
            return  # macOS metadata, which is named like the file that it describes.
        elif len(path.parts) > MAX_DEPTH + 1:
            self.refuse(name, f"it is more than {MAX_DEPTH} folders deep", Cause.OVER_LIMIT)
        elif len(bytes(path)) > _MAX_PATH_BYTES or any(len(p.encode()) > _MAX_NAME_BYTES for p in path.parts):
            self.refuse(name, "its name is too long", Cause.OVER_LIMIT)
        else:
            try:
                (self.root / path).parent.mkdir(parents=True, exist_ok=True)
                with (self.root / path).open("wb") as file:
                    shutil.copyfileobj(content, file)
            except (FileExistsError, IsADirectoryError, NotADirectoryError):
                self.refuse(name, "a file and a folder share its name", Cause.BAD_ARCHIVE)

    def add_link(self, name: str, target: str) -> None:
        """`target` counts from the root. The link becomes a copy in `finish`, when its target is there."""
        self.allowance.take(0)
        self._links.append((name, target))

    def finish(self) -> None:
        for name, target in self._links:
            path = _inside(printable(target))
            if path is None or len(bytes(path)) > _MAX_NAME_BYTES or not (self.root / path).exists():
                self.refuse(name, "it links to something that is not in the paper")
                continue
            start = self.root / path
            for file in sorted(start.rglob("*")) if start.is_dir() else [start]:
                if file.is_file():
                    with file.open("rb") as content:
                        copy = posixpath.normpath(f"{name}/{file.relative_to(start)}")
                        if self.root / copy != file:
                            self.add_file(copy, file.stat().st_size, content)
