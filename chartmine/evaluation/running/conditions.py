"""Conditions by the names that a user types."""

from typing import Any

from chartmine.errors import UsageError
from storage.records.evaluations import Condition

_NAMES: dict[str, dict[str, Any]] = {
    "standard": {},
    "image": {"image": True, "text": "none"},
    "caption": {"text": "caption"},
    "context": {"text": "context"},
    "both": {"text": "both"},
    "no-image": {"image": False},
    "no-text": {"text": "none"},
    "no-options": {"options": False},
    "rotated": {"rotate": True},
}


def condition_named(name: str) -> Condition:
    """One of the names, or several joined by `+`."""
    fields: dict[str, Any] = {}
    for part in name.split("+"):
        if part not in _NAMES:
            raise UsageError(
                f"no condition {part!r}: it is one of {', '.join(_NAMES)}, or several joined by +"
            )
        if any(fields.setdefault(field, value) != value for field, value in _NAMES[part].items()):
            raise UsageError(
                f"the parts of {name} contradict each other. `both` is the caption and the context"
            )
    condition = Condition(**fields)
    if condition.rotate and not condition.options:
        raise UsageError(f"{name} has no options to rotate")
    return condition
