"""The sources that `run` is given: paths, arXiv ids, and everything crawled."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from chartmine.crawl.client import Client
from chartmine.crawl.crawler import crawl
from chartmine.crawl.ids import ArxivId, parse_id
from chartmine.crawl.ledger import Ledger
from chartmine.crawl.query import Query
from chartmine.crawl.sources import crawled_sources, current_sources, restore
from chartmine.errors import CrawlError
from chartmine.pipeline.intake import find_sources
from chartmine.pipeline.job import Source
from chartmine.pipeline.stages import Stage
from chartmine.settings import Settings
from storage.lake import Lake

_log = logging.getLogger(__name__)


class Gathered(Struct, frozen=True):
    paths: list[str]
    crawled: list[Source] | None
    """None: no crawled paper was asked for."""


def _is_settled(name: ArxivId, ledger: Ledger) -> bool:
    known = ledger.newest.get(name.paper_id)
    return known is not None and known.state != "failed" and (name.version or 0) <= (known.version or 0)


def _sources_of(names: Sequence[ArxivId], settings: Settings) -> list[Source]:
    """Only those that the lake lacks are asked for, so a rerun needs no network."""
    lake = Lake(settings.lake, create=True)
    ledger = Ledger(lake)
    if missing := tuple(str(name) for name in names if not _is_settled(name, ledger)):
        crawl(Query(ids=missing), settings)
        ledger = Ledger(lake)
    current = {source.paper_id: source for source in current_sources(lake)}
    sources = {}
    for name in names:
        source, known = current.get(name.paper_id), ledger.newest.get(name.paper_id)
        if source and (name.version or 0) <= (source.version or 0):
            sources[name.paper_id] = source
            if name.version and name.version != source.version:
                _log.warning("%s: using version %s, which the lake already has", name, source.version)
        elif known and known.state != "failed" and _is_settled(name, ledger):
            _log.warning("skipped %s: %s", name, known.detail or "the lake has a later version from a file")
    return list(sources.values())


def gather(
    arguments: Sequence[str | os.PathLike[str]],
    stages: Sequence[Stage],
    settings: Settings,
    *,
    crawled: bool = False,
    retry_failed: bool = False,
) -> Gathered:
    """An argument is an arXiv id only if no file has that name. Pruned sources that are needed are fetched."""
    texts = [os.fspath(argument) for argument in arguments]
    named = {text: None if Path(text).exists() else parse_id(text) for text in texts}
    paths, names = [text for text, name in named.items() if not name], [*filter(None, named.values())]
    if not names and not crawled:
        return Gathered(paths, None)
    if paths:
        # A mistyped path is reported before any download.
        find_sources(paths)
    sources = _sources_of(names, settings) if names else []
    if crawled:
        sources = list(
            dict.fromkeys([*sources, *crawled_sources(settings, stages, retry_failed=retry_failed)])
        )
    elif not sources and not paths:
        raise CrawlError("arXiv has no source for " + ("that paper" if len(names) == 1 else "any of them"))
    with Client.arxiv(settings) as client:
        try:
            restored = restore(sources, settings, client, stage=stages[0], retry_failed=retry_failed)
        except CrawlError as error:
            _log.warning("cannot fetch pruned sources again: %s", error)
            restored = 0
    if restored:
        lake, chosen = Lake(settings.lake), {source.paper_id for source in sources}
        sources = [source for source in current_sources(lake) if source.paper_id in chosen]
    return Gathered(paths, sources)
