"""The functions that `chartmine` exports. They import their parts late, so that `chartmine --help` is quick."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

_Path = str | os.PathLike[str]


class Error(Exception):
    """It could not be done. The message is the one that the command would print."""


@contextmanager
def _one_error() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        from chartmine.foreseen import message_for

        if (message := message_for(error)) is not None:
            raise Error(message) from error
        raise


@_one_error()
def run(
    *sources: _Path,
    lake: _Path | None = None,
    crawled: bool = False,
    until: Literal["extract", "classify", "read", "settle", "questions"] = "questions",
    workers: int | None = None,
    model: str | None = None,
    budget: float | None = None,
) -> dict[str, Any]:
    """Do what `chartmine run` does, and return what `chartmine run --json` prints."""
    import msgspec

    from chartmine.crawl import gather
    from chartmine.pipeline import main_job
    from chartmine.pipeline.stages import stages_until
    from chartmine.settings import load_settings

    settings = load_settings(lake=lake and os.fspath(lake), workers=workers, model=model, budget=budget)
    stages = stages_until(until)
    given = gather(sources, stages, settings, crawled=crawled)
    report: dict[str, Any] = msgspec.to_builtins(
        main_job.run(given.paths, stages, settings, crawled=given.crawled)
    )
    return report


@_one_error()
def query(sql: str, *, lake: _Path | None = None) -> list[dict[str, Any]]:
    """Run DuckDB SQL over the lake's tables, and return the rows that `chartmine sql --format jsonl` prints."""
    from chartmine.review.store import deliver
    from chartmine.settings import load_settings
    from storage.lake import Lake
    from storage.lake.snapshot import json_rows

    settings = load_settings(lake=lake and os.fspath(lake))
    opened = Lake(settings.lake)
    deliver(opened, settings)
    with opened.snapshot() as snapshot:
        return list(json_rows(snapshot.database.sql(sql)))
