"""The errors whose message is all that a user needs. Any other is a fault in chartmine."""

import duckdb

from chartmine.errors import BadFile, CrawlError, UsageError
from chartmine.review.records import Refused
from storage.files import LakeError, with_remedy
from storage.records.failures import Refusal
from vision_models import ModelStopped

_FORESEEN = (
    UsageError,
    BadFile,
    CrawlError,
    ModelStopped,
    Refusal,
    Refused,
    OSError,
    duckdb.Error,
)


def message_for(error: Exception) -> str | None:
    """None if it was not foreseen."""
    if isinstance(error, LakeError):
        return str(error)
    return with_remedy(str(error)) if isinstance(error, _FORESEEN) else None
