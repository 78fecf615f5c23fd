"""Papers as they arrive: archives, single files and folders."""

from extractors.sources.discover import discover
from extractors.sources.names import PaperName, arxiv_name, name_of
from extractors.sources.unpack import digest, unpack

__all__ = ["PaperName", "arxiv_name", "digest", "discover", "name_of", "unpack"]
