"""Named selections: which questions are reviewed and exported."""

from chartmine.selection.drawing import chosen
from chartmine.selection.filters import checked
from storage.records.selections import Filters, Selection

__all__ = ["Filters", "Selection", "checked", "chosen"]
