"""Decodes content streams strictly and within a limit.

A small stream can inflate to gigabytes. One that is damaged can still inflate, to other numbers or fewer series.
"""

import zlib

from playa.pdftypes import LITERALS_FLATE_DECODE, ContentStream

from storage.records.failures import Cause, Refusal


def content_of(stream: ContentStream, limit: int) -> bytes:
    """All of it, or else a start that is longer than the limit. Raises `Refusal` if its checksum is wrong."""
    filters = stream.get_filters()
    if not stream.rawdata or stream.decipher or not filters or filters[0][0] not in LITERALS_FLATE_DECODE:
        return stream.buffer
    inflater = zlib.decompressobj()
    try:
        start = inflater.decompress(stream.rawdata, limit + 1)
    except zlib.error as error:
        raise Refusal(Cause.BAD_GRAPHIC, "The page's drawing instructions are damaged.") from error
    if len(start) > limit:
        return start
    if not inflater.eof and start:
        raise Refusal(Cause.BAD_GRAPHIC, "The page's drawing instructions are cut short.")
    return stream.buffer
