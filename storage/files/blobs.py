"""Images, vector files and sources, each stored once under the hash of its bytes."""

import hashlib

from msgspec import Struct

from storage.files.errors import LakeError, Missing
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
        """`path` holds the hash of the bytes, so a file that is there is right, unless a power cut left it short."""
        try:
            if self.location.size(path) != len(data):
                self.location.write(path, data)
        except OSError as error:
            raise LakeError(f"cannot write to the lake at {self.location.url}: {error}") from error

    def get(self, path: str) -> bytes:
        try:
            return self.location.read(path)
        except FileNotFoundError as error:
            raise Missing(f"{self.location.join(path)} is missing") from error
