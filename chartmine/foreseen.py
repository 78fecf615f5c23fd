"""The errors whose message is all that a user needs. Any other is a fault in chartmine."""

import duckdb

from chartmine.errors import BadFile, CrawlError, UsageError
from chartmine.review.records import Refused
from storage.files import LakeError
from storage.records.failures import Refusal
from vision_models import ModelStopped

FORESEEN = (UsageError, BadFile, CrawlError, LakeError, ModelStopped, Refusal, Refused, OSError, duckdb.Error)
