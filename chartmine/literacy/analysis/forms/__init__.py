"""The literacy report for people. The page has the terminal's sections, each item, and the paper's plots."""

from chartmine.literacy.analysis.forms.page import as_page
from chartmine.literacy.analysis.forms.terminal import as_text

__all__ = ["as_page", "as_text"]
