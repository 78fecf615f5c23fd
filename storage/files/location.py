"""Plain files in a lake, which is a folder or an object-store URL."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from msgspec import Struct

from storage.files.errors import Damaged, LakeError

if TYPE_CHECKING:
    from fsspec import AbstractFileSystem

MARKER = "chartmine-lake.json"
"""The file that makes a folder a lake."""
# deltalake 1.7 panics on these, or writes to one folder and reads from another.
_BREAKS_DELTA = re.compile(r"[][|\\]|%[0-9A-Fa-f]{2}")
_PROBE_BYTES = 64 << 10
_NAMED_BY_HASH = re.compile(r"(?:images|vectors)/\w\w/([0-9a-f]{64})\.\w+")


def is_lake(folder: Path) -> bool:
    return (folder / MARKER).is_file()


class Location(Struct, frozen=True):
    url: str

    @classmethod
    def parse(cls, text: str) -> Location:
        text = text.removeprefix("file://")
        url = text.rstrip("/") if "://" in text else str(Path(text).expanduser().resolve())
        if found := _BREAKS_DELTA.search(url):
            raise LakeError(f"a lake's path cannot hold {found[0]!r}: choose another place than {url}")
        return cls(url)

    @property
    def remote(self) -> bool:
        return "://" in self.url

    def join(self, path: str) -> str:
        return f"{self.url}/{path}"

    def filesystem(self, *, remembering: bool = False) -> AbstractFileSystem:
        """Other machines write to the store too, so only one that is `remembering` keeps what it has listed."""
        import fsspec

        try:
            return fsspec.url_to_fs(
                self.url, use_listings_cache=remembering, skip_instance_cache=remembering
            )[0]
        except (ImportError, ValueError) as error:
            raise LakeError(f"cannot open {self.url}: {error}") from error

    def exists(self, path: str) -> bool:
        if self.remote:
            return bool(self.filesystem().exists(self.join(path)))
        return Path(self.join(path)).exists()

    def size(self, path: str) -> int | None:
        """None: there is no such file."""
        try:
            if self.remote:
                return int(self.filesystem().size(self.join(path)))
            return Path(self.join(path)).stat().st_size
        except FileNotFoundError:
            return None

    def read(self, path: str) -> bytes:
        """A picture is checked against its name, so that a damaged one reaches no model and no export."""
        url = self.join(path)
        data = bytes(self.filesystem().cat_file(url)) if self.remote else Path(url).read_bytes()
        if (named := _NAMED_BY_HASH.fullmatch(path)) and hashlib.sha256(data).hexdigest() != named[1]:
            raise Damaged(f"{url} is damaged")
        return data

    def open(self, path: str) -> BinaryIO:
        if self.remote:
            return cast(BinaryIO, self.filesystem().open(self.join(path), "rb"))
        return Path(self.join(path)).open("rb")

    def upload(self, file: Path, path: str) -> None:
        """Like `write`, for a file that is too large to hold in memory."""
        if self.remote:
            self.filesystem().put_file(str(file), self.join(path))
            return
        with self._draft(path) as draft:
            shutil.copyfile(file, draft)
            draft.replace(self.join(path))

    def write(self, path: str, data: bytes) -> None:
        """The file appears whole or not at all."""
        if self.remote:
            self.filesystem().pipe_file(self.join(path), data)
            return
        with self._draft(path) as draft:
            draft.write_bytes(data)
            draft.replace(self.join(path))

    @contextmanager
    def _draft(self, path: str) -> Iterator[Path]:
        target = Path(self.join(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{uuid.uuid4().hex}.part")
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)

    def files(self, folder: str) -> list[str]:
        """The whole files in a folder, as paths from the lake's root."""
        try:
            if self.remote:
                names = [
                    path.rpartition("/")[2] for path in self.filesystem().ls(self.join(folder), detail=False)
                ]
            else:
                names = [path.name for path in Path(self.join(folder)).iterdir()]
        except FileNotFoundError:
            return []
        return [f"{folder}/{name}" for name in sorted(names) if not name.startswith(".")]

    def probe(self, folder: str) -> None:
        """Raises if the folder takes no file of a small shard's size."""
        if not self.remote:
            with tempfile.TemporaryFile(dir=self.join(folder)) as file:
                file.write(bytes(_PROBE_BYTES))

    def sync(self, *paths: str) -> None:
        """Wait until these files and folders are on the disk. An object store has done so before it answers."""
        for path in () if self.remote else paths:
            descriptor = os.open(self.join(path), os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def move(self, path: str, target: str) -> None:
        """A file or a folder, if it is there."""
        if not self.exists(path):
            return
        if self.remote:
            # A recursive `mv` also tries to copy the folder itself, which a store does not have.
            for file in self.filesystem().find(self.join(path)):
                self.filesystem().mv(file, self.join(target + file.rpartition(path)[2]))
        else:
            Path(self.join(target)).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self.join(path), self.join(target))

    def delete(self, path: str) -> None:
        with suppress(FileNotFoundError):
            if self.remote:
                self.filesystem().rm_file(self.join(path))
            else:
                Path(self.join(path)).unlink()
