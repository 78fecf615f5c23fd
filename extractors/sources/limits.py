"""How large a paper's source may be. arXiv itself takes 50 MB, so only a bomb or a wrong folder gets near."""

from storage.records.failures import Cause, Refusal

MAX_BYTES = 1 << 30
"""Of an archive, and of all its files once unpacked."""
MAX_ENTRIES = 20_000
"""Files, links and folders."""
MAX_DEPTH = 32
"""Folders within folders."""
MAX_LONE_FILE_BYTES = 64 << 20
"""Of a gzipped `.tex`, whose size is known only by unpacking it."""


class Allowance:
    """Counts a source's entries and bytes, and refuses the paper at the first one too many."""

    def __init__(self) -> None:
        self._entries = 0
        self._bytes = 0

    def take(self, size: int) -> None:
        self._entries += 1
        self._bytes += size
        if self._entries > MAX_ENTRIES:
            raise Refusal(Cause.OVER_LIMIT, f"the source has more than {MAX_ENTRIES:,} files and folders")
        if self._bytes > MAX_BYTES:
            raise Refusal(Cause.OVER_LIMIT, f"the source is larger than {MAX_BYTES >> 20:,} MiB")
