"""Any source to a private folder of plain files, and to a hash of its content."""

import hashlib
import json
import os
from pathlib import Path

from extractors.sources.archives import unpack_archive
from extractors.sources.destination import Destination
from extractors.sources.folders import is_tex, walk
from extractors.sources.limits import MAX_DEPTH, Allowance
from extractors.sources.names import printable
from storage.records.failures import Cause, Problem, Refusal
from storage.records.ids import file_digest


def _folder_of(source: Path) -> Path | None:
    """A `.tex` file's inputs and graphics are in the folder around it."""
    if is_tex(source):
        return source.parent
    return source if source.is_dir() else None


def digest(source: Path) -> str:
    """SHA-256 of an archive, or of a folder's names and contents. Never raises: `unpack` reports the trouble."""
    whole = hashlib.sha256(os.fsencode(source.name) if is_tex(source) else b"")
    allowance = Allowance()
    try:
        folder = _folder_of(source)
        if folder is None:
            allowance.take(source.stat().st_size)
            return file_digest(source)
        for path in walk(folder):
            allowance.take(path.lstat().st_size)
            content = (
                str(path.readlink()) if path.is_symlink() else file_digest(path) if path.is_file() else ""
            )
            whole.update(os.fsencode(f"{path.relative_to(folder)}\0{content}\0"))
    except (OSError, Refusal) as error:
        whole.update(type(error).__name__.encode())
    return whole.hexdigest()


def _copy_folder(folder: Path, into: Destination) -> None:
    for path in walk(folder):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink():
            into.add_link(name, os.path.relpath(os.path.realpath(path), folder.resolve()))
        elif path.is_file():
            with path.open("rb") as content:
                into.add_file(name, path.stat().st_size, content)
        elif path.is_dir():
            into.refuse(name, f"it is more than {MAX_DEPTH} folders deep", Cause.OVER_LIMIT)
        else:
            into.refuse(name, "it is a device or a pipe")


def _name_main_file(root: Path, name: str) -> None:
    """Says so the way arXiv's own sources do."""
    for readme in root.glob("00README*"):
        readme.unlink()
    (root / "00README.json").write_text(json.dumps({"sources": [{"filename": name, "usage": "toplevel"}]}))


def unpack(source: Path, root: Path) -> tuple[Problem, ...]:
    """Fill the new folder `root`, and return what was left out. Raises `Refusal` if no paper is there."""
    root.mkdir(exist_ok=True)
    into = Destination(root)
    folder = _folder_of(source)
    try:
        if folder is None:
            unpack_archive(source, into)
        else:
            _copy_folder(folder, into)
    except (PermissionError, FileNotFoundError) as error:
        name = printable(Path(error.filename).name)
        raise Refusal(Cause.MISSING_FILE, f"cannot read {name!r}: {error.strerror}") from error
    into.finish()
    files = [path for path in root.rglob("*") if path.is_file()]
    if not files:
        raise Refusal(
            Cause.EMPTY_SOURCE,
            " ".join(["the source holds no files.", *(p.message for p in into.problems[:3])]),
        )
    if not any(map(is_tex, files)) and any(path.suffix.lower() == ".pdf" for path in files):
        raise Refusal(Cause.PDF_ONLY, "the source holds a PDF and no TeX")
    if is_tex(source):
        _name_main_file(root, printable(source.name))
    return tuple(into.problems)
