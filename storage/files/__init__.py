"""A lake's plain files. Worker processes use these without loading DuckDB or Delta."""

from storage.files.blobs import Blobs
from storage.files.errors import Damaged, LakeError, lake_error, with_remedy
from storage.files.journal import Journal
from storage.files.location import MARKER, Location, is_lake

__all__ = [
    "MARKER",
    "Blobs",
    "Damaged",
    "Journal",
    "LakeError",
    "Location",
    "is_lake",
    "lake_error",
    "with_remedy",
]
