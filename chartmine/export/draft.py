"""A version's folder is made beside its place and then renamed, so it appears whole or not at all."""

import glob
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct

from chartmine.errors import UsageError
from storage.versions import VersionError
from storage.versions.manifest import MANIFEST


class Draft(Struct, frozen=True):
    target: Path
    scratch: Path

    @property
    def folder(self) -> Path:
        return self.scratch / "version"

    def finish(self) -> None:
        try:
            self.folder.rename(self.target)
        except OSError as error:
            raise VersionError(f"cannot put the version at {self.target}: {error.strerror}") from error


def target_of(out: str) -> Path:
    if "://" in out:
        raise UsageError(f"--out is a folder on this machine, and not {out}")
    return Path(out).expanduser().resolve()


def check_free(target: Path) -> None:
    if (target / MANIFEST).is_file():
        raise VersionError(
            f"{target} already holds a version, and none is ever overwritten: choose another --out"
        )
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise VersionError(f"{target} is not an empty folder: choose another --out")
    if target == Path.cwd() or target.is_mount():
        raise UsageError(f"{target} cannot be replaced in one step: give --out a new folder inside it")


def _clear_abandoned(prefix: Path) -> None:
    """A draft whose lock is free was left by a process that was killed."""
    for scratch in prefix.parent.glob(f"{glob.escape(prefix.name)}*"):
        with suppress(Timeout, OSError), FileLock(scratch / "lock", timeout=0):
            shutil.rmtree(scratch)


@contextmanager
def drafting(target: Path) -> Iterator[Draft]:
    prefix = target.with_name(f".{target.name}.chartmine-draft-")
    target.parent.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(prefix)
    draft = Draft(target, Path(f"{prefix}{uuid.uuid4().hex}"))
    try:
        with FileLock(draft.scratch / "lock"):
            draft.folder.mkdir()
            yield draft
    finally:
        shutil.rmtree(draft.scratch, ignore_errors=True)
