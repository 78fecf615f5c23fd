"""Decodes content streams within a limit, since a small one can inflate to gigabytes."""

import zlib
from contextlib import suppress

from playa.pdftypes import LITERALS_FLATE_DECODE, ContentStream


def content_of(stream: ContentStream, limit: int) -> bytes:
    """All of it, or else a start that is longer than the limit."""
    filters = stream.get_filters()
    if stream.rawdata and filters and filters[0][0] in LITERALS_FLATE_DECODE:
        # The library mends a damaged stream and deciphers an encrypted one.
        with suppress(zlib.error):
            start = zlib.decompressobj().decompress(stream.rawdata, limit + 1)
            if len(start) > limit:
                return start
    return stream.buffer
