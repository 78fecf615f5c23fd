"""A report for people. Both forms show the same sections."""

from chartmine.evaluation.report.forms.page import Page, as_page
from chartmine.evaluation.report.forms.terminal import as_text, printable

__all__ = ["Page", "as_page", "as_text", "printable"]
