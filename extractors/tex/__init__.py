"""Finds a paper's figures, captions and citing paragraphs in its TeX source."""

from extractors.tex.scan import scan_paper

__all__ = ["scan_paper"]
