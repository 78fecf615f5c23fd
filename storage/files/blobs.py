"""Images, vector files and sources, each stored once under the hash of its bytes."""

import hashlib

from msgspec import Struct

from storage.files.errors import LakeError
from storage.files.location import Location


class Blobs(Struct, frozen=True):
    """Small enough to send to a worker process, which then stores what it makes by itself."""

    location: Location

    def put(self, data: bytes, suffix: str) -> str:
        """Store the bytes, and return their path from the lake's root."""
        digest = hashlib.sha256(data).hexdigest()
        path = f"{'vectors' if suffix == '.pdf' else 'images'}/{digest[:2]}/{digest}{suffix}"
        self.put_at(path, data)
        return path

    def put_at(self, path: str, data: bytes) -> None:
        """`path` holds the hash of the bytes, so a file that is there is already right."""
        try:
            if not self.location.exists(path):
                self.location.write(path, data)
        except OSError as error:
            raise LakeError(f"cannot write to the lake at {self.location.url}: {error}") from error

    def get(self, path: str) -> bytes:
        return self.location.read(path)
