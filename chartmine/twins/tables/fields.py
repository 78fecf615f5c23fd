"""Finding the five fields in a response."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from chartmine.tables import from_json
from qa_generation.answers.markup import said, tidy

Field = Literal["selected", "values", "locations", "status", "conflict"]
_LABELS: dict[Field, str] = {
    "selected": r"selected(?: \w+)?|selection",
    "values": r"(?:final )?values",
    "locations": r"(?:evidence )?locations?|evidence",
    "status": r"(?:answerability )?status|answerability",
    "conflict": r"(?:caption )?conflicts?",
}
FIELDS = tuple(_LABELS)
_ANY = "|".join(f"(?P<{field}>{label})" for field, label in _LABELS.items())
# A label opens a line or a sentence, so that the five may stand in one paragraph.
_LABEL = re.compile(rf"(?:^(?:\d[.)] )?|(?<=[.;] ))(?:{_ANY}) ?:", re.IGNORECASE | re.MULTILINE)
_LONGEST = 20_000
"""Characters. Five lines never need more."""


def _flat(value: object, between: str = "; ") -> str:
    """The items of a JSON field, as they would stand in a line."""
    if isinstance(value, dict):
        parts = [_flat(part, " ") for part in value.values()]
        keyed = [f"{name} {part}" for name, part in zip(value, parts, strict=True)]
        return between.join(keyed if between == "; " or "row" in value else parts)
    if isinstance(value, list):
        return between.join(_flat(part, " ") for part in value)
    return "" if value is None and between == " " else "none" if value is None else str(value)


def _labelled(text: str) -> Iterator[tuple[str | None, str]]:
    try:
        found = from_json(text.strip("` \r\n").removeprefix("json"))
        if isinstance(found, dict):
            text = "\n".join(f"{name.replace('_', ' ')}: {_flat(value)}" for name, value in found.items())
    except (ValueError, RecursionError):
        pass
    paragraphs = "\n¶\n".join(map(tidy, re.split(r"\n\s*\n", text.replace("```", ""))))
    labels = list(_LABEL.finditer(paragraphs))
    for label, end in zip(labels, [*(one.start() for one in labels[1:]), None], strict=False):
        # Remarks after an empty line belong to no field.
        yield label.lastgroup, paragraphs[label.end() : end].strip(" \n¶").partition("\n¶")[0]


def fields_of(response: str) -> dict[Field, str]:
    """Without a field that is absent, empty, or given twice in different words."""
    given = defaultdict(set)
    text = said(response)
    for field, content in _labelled(text if len(text) <= _LONGEST else ""):
        given[field].add(content.strip(" .;\"'\n"))
    return {field: text for field in FIELDS if len(given[field]) == 1 and (text := given[field].pop())}
