"""Named selections: which questions are reviewed and exported."""

from chartmine.selection.drawing import chosen
from chartmine.selection.filters import checked
from chartmine.selection.keeping import definitions, delete, select, show
from chartmine.selection.standing import Standing
from storage.records.selections import Filters, Selection

__all__ = ["Filters", "Selection", "Standing", "checked", "chosen", "definitions", "delete", "select", "show"]
