"""The classes of unexpected responses in Hong et al. (2025)."""

from typing import Literal

from qa_generation.answers import Key, Parsed, Undetermined

ErrorClass = Literal["random", "vague", "unknown", "prompt"]


def error_class(response: str, parsed: Parsed | None, key: Key) -> ErrorClass | None:
    """Of a wrong response. None if it is an answer of the kind asked for, and merely wrong."""
    if isinstance(parsed, Undetermined) or not response.strip():
        return "unknown"
    return "vague" if parsed is None else None
