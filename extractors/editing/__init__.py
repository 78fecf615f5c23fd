"""Edits the vector graphics of a figure, and keeps an edit only if it is verified."""

from extractors.editing.candidates import candidate_edits
from extractors.editing.editor import Editor
from extractors.editing.intent import intended
from extractors.editing.results import Declined, Edited

__all__ = ["Declined", "Edited", "Editor", "candidate_edits", "intended"]
