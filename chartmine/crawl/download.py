"""One paper's source, from arXiv or a local copy into the lake."""

import gzip
import hashlib
import zlib

from msgspec import Struct

from chartmine.crawl.client import Client, Reply, RequestFailed, TooLarge
from chartmine.crawl.ids import ArxivId
from chartmine.crawl.query import Found
from chartmine.settings import Settings
from storage.files import Blobs
from storage.records.crawl import State, source_path

_PDF, _GZIP = b"%PDF", b"\x1f\x8b"
_TAR, _TAR_OFFSET = b"ustar", 257
# A withdrawn version's whole source, which with gzip's header and a file name stays under this size.
_PLACEHOLDER, _PLACEHOLDER_BYTES = b"%auto-ignore", 200
# A paper whose source is public. arXiv answers 403 both for a hidden source and to an address that it has blocked.
WITNESS = ArxivId("1706.03762", 7)
# Several times its size, whatever `max_source_mb` is.
_MAX_WITNESS_BYTES = 16 << 20


class Result(Struct, frozen=True):
    state: State
    detail: str | None = None
    sha256: str | None = None
    size: int | None = None


def _refusal(reply: Reply) -> Result | None:
    if reply.status == 403:
        return Result("hidden", "arXiv answered 403: the author keeps the source private")
    # arXiv's page for a withdrawn version has come with a 200 and with a 404.
    if reply.content_type.startswith("text/html") and b"withdrawn" in reply.body.lower():
        return Result("withdrawn", "arXiv says that this version is withdrawn")
    return None if reply.status == 200 else Result("failed", f"arXiv answered HTTP {reply.status}")


def _is_archive(data: bytes) -> bool:
    return data.startswith(_GZIP) or data.startswith(_TAR, _TAR_OFFSET)


def _is_placeholder(data: bytes) -> bool:
    """Bulk tars and the snapshot have no other sign of a withdrawal."""
    try:
        return len(data) <= _PLACEHOLDER_BYTES and gzip.decompress(data).strip() == _PLACEHOLDER
    except (OSError, EOFError, zlib.error):
        return False


class Downloader(Struct, frozen=True):
    client: Client
    settings: Settings
    blobs: Blobs

    @property
    def _max_bytes(self) -> int:
        return int(self.settings.max_source_mb * 2**20)

    def fetch(self, found: Found) -> Result:
        if (found.size or 0) > self._max_bytes:
            return self._too_large()
        if found.read:
            return self._store(found.read())
        try:
            reply = self._get(ArxivId(found.listing.paper_id, found.listing.version), self._max_bytes)
        except TooLarge:
            return self._too_large()
        except RequestFailed as error:
            return Result("failed", str(error))
        return _refusal(reply) or self._store(reply.body)

    def is_let_in(self) -> bool:
        """Whether this address still gets sources. A mirror may lack the witness, but a ban gives no 404."""
        try:
            reply = self._get(WITNESS, _MAX_WITNESS_BYTES)
        except RequestFailed:
            return False
        return reply.status == 404 or (reply.status == 200 and _is_archive(reply.body))

    def _get(self, name: ArxivId, max_bytes: int) -> Reply:
        url = f"{self.settings.arxiv_url.rstrip('/')}/src/{name}"
        # Raw, since arXiv has also declared the archive's own gzip as a Content-Encoding.
        return self.client.get(url, max_bytes=max_bytes, raw=True)

    def _too_large(self) -> Result:
        return Result(
            "too_large", f"the source is larger than max_source_mb, {self.settings.max_source_mb:g}"
        )

    def _store(self, data: bytes) -> Result:
        if data.startswith(_PDF):
            return Result("pdf_only", "the paper was submitted as a PDF, with no TeX")
        if _is_placeholder(data):
            return Result("withdrawn", "the source is arXiv's placeholder for a withdrawn paper")
        if not _is_archive(data):
            return Result("failed", "what came is not a source archive")
        sha256 = hashlib.sha256(data).hexdigest()
        self.blobs.put_at(source_path(sha256), data)
        return Result("fetched", None, sha256, len(data))
