"""Which of a figure's texts can be repeated in a question."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

# Characters: longer texts are sentences, or several labels run together.
_LONGEST_LABEL = 70
# Signs of a glyph that was not decoded, of a script or accent that lost its letter, or of raw TeX.
_JUNK = re.compile(r"[\ufffd\\]|\(cid:|\$.*\$|(^|\s)[_^]|[\s()][\u0300-\u036f]")
# An arrow after a metric says which way is better, and is no part of its name.
_BETTER_ARROW = re.compile(r"\s*(\(\s*[↑↓←→]\s*\)|[↑↓←→]( [Bb]etter)?)$")
_UNIT_ALONE = re.compile(r"\([^()]*\)|\[[^][]*\]")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_NUMERAL = re.compile(r"[-−+]?\d[\d.,]*(\^[-−]?\d+|e[-−+]?\d+)?\s?[a-zA-Z%]{0,2}")


def clean(text: str | None) -> str | None:
    """The text on one line, or None if it is missing or cannot be trusted to match the picture."""
    line = " ".join((text or "").split())
    if len(line) > _LONGEST_LABEL or _JUNK.search(line) or not any(char.isalnum() for char in line):
        return None
    if any(unicodedata.category(char).startswith("C") for char in line):
        return None
    if line.count("(") + line.count("[") != line.count(")") + line.count("]"):
        return None
    return line


def axis_name(label: str | None) -> str | None:
    """None also for a unit alone, such as `(ms)`, which names no quantity."""
    name = clean(_BETTER_ARROW.sub("", label or ""))
    return None if name and _UNIT_ALONE.fullmatch(name) else name


def distinct(texts: Sequence[str | None]) -> list[str | None]:
    """Each text cleaned, or None where another one reads the same."""
    cleaned = [clean(text) for text in texts]
    counts = Counter(text.casefold() for text in cleaned if text)
    return [text if text and counts[text.casefold()] == 1 else None for text in cleaned]


def is_numeral(text: str) -> bool:
    """Whether the text is a number as ticks print them, such as `32`, `10^-3` or `7B`."""
    return _NUMERAL.fullmatch(text) is not None


def sweep_in(names: Collection[str]) -> list[str]:
    """The names that differ only in one number, such as `k=2` and `k=8`, in its order. Empty unless most do."""
    runs: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for name in names:
        for found in _NUMBER.finditer(name):
            runs[name[: found.start()], name[found.end() :]][name] = float(found[0])
    run = max(runs.values(), key=len, default={})
    return sorted(run, key=run.__getitem__) if len(run) > max(1, len(names) / 2) else []


def quoted(name: str) -> str:
    return f"“{name}”"
