"""Finding papers on arXiv, and bringing their sources into the lake."""

from chartmine.crawl.query import Query

__all__ = ["Query"]
