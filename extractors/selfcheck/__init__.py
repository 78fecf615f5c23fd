"""Compares a reading, redrawn from its values, with the picture that PDFium paints."""

from extractors.selfcheck.verdict import self_check

__all__ = ["self_check"]
