"""The lake's tables: Parquet under Delta logs, and DuckDB views over them."""

from storage.lake.lake import Attempt, Lake
from storage.lake.snapshot import Snapshot

__all__ = ["Attempt", "Lake", "Snapshot"]
