"""Finding papers on arXiv, and bringing their sources into the lake."""

from chartmine.crawl.arguments import gather
from chartmine.crawl.crawler import CrawlReport, crawl
from chartmine.crawl.query import Query
from chartmine.crawl.sources import Pruned, crawled_sources, prune

__all__ = ["CrawlReport", "Pruned", "Query", "crawl", "crawled_sources", "gather", "prune"]
