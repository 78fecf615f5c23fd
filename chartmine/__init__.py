"""chartmine's public Python surface. Every other module and package is internal."""

from chartmine.api import query, run

__all__ = ["query", "run"]
