"""The lake: Parquet tables under Delta logs, files by hash, and DuckDB views over them."""

from storage.lake.blobs import Blobs
from storage.lake.errors import LakeError
from storage.lake.lake import Attempt, Lake, is_lake
from storage.lake.snapshot import Snapshot

__all__ = ["Attempt", "Blobs", "Lake", "LakeError", "Snapshot", "is_lake"]
