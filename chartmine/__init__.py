"""chartmine's public Python surface. Every other module and package is internal."""

from chartmine.api import Error, query, run

__all__ = ["Error", "query", "run"]
