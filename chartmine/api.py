"""The functions that `chartmine` exports. They import their parts late, so that `chartmine --help` is quick."""

import os
from typing import Any, Literal

_Path = str | os.PathLike[str]


def run(
    *sources: _Path,
    lake: _Path | None = None,
    until: Literal["extract", "classify", "read", "questions"] = "questions",
    workers: int | None = None,
) -> dict[str, Any]:
    """Do what `chartmine run` does, and return what `chartmine run --json` prints."""
    import msgspec

    from chartmine.pipeline import main_job
    from chartmine.pipeline.stages import stages_until
    from chartmine.settings import load_settings

    settings, stages = load_settings(lake=lake and os.fspath(lake), workers=workers), stages_until(until)
    report: dict[str, Any] = msgspec.to_builtins(main_job.run(sources, stages, settings))
    return report


def query(sql: str, *, lake: _Path | None = None) -> list[dict[str, Any]]:
    """Run DuckDB SQL over the lake's tables, and return the rows that `chartmine sql --format jsonl` prints."""
    from chartmine.settings import load_settings
    from storage.lake import Lake
    from storage.lake.snapshot import json_rows

    with Lake(load_settings(lake=lake and os.fspath(lake)).lake).snapshot() as snapshot:
        return list(json_rows(snapshot.database.sql(sql)))
