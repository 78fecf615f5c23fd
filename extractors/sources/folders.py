"""The entries of a folder that can be part of a paper."""

from collections.abc import Iterator
from pathlib import Path

from extractors.sources.limits import MAX_DEPTH
from extractors.sources.names import is_archive
from storage.files import is_lake


def children(folder: Path) -> list[Path]:
    """Without hidden entries such as `.git`, or a lake, which `chartmine run .` makes inside the paper."""
    return [
        path
        for path in sorted(folder.iterdir())
        if not path.name.startswith(".")
        and path.name not in ("__MACOSX", "__pycache__")
        and not is_lake(path)
    ]


def walk(folder: Path, depth: int = 0) -> Iterator[Path]:
    """Files and links, in a fixed order. Links are never followed, and a folder too deep is yielded itself."""
    for path in children(folder):
        if path.is_dir() and not path.is_symlink() and depth < MAX_DEPTH:
            yield from walk(path, depth + 1)
        elif not is_archive(path):
            yield path


def is_tex(path: Path) -> bool:
    return path.suffix.lower() in (".tex", ".ltx", ".latex") and path.is_file()
