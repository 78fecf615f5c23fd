"""Spells a run of glyphs, with its spaces, scripts and accents. Lengths are in ems of its first glyph."""

import re
import unicodedata
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from extractors.page.model import UNKNOWN, Glyph

SAME_BASELINE = 0.1
SCRIPT_SIZE = 0.92
"""A glyph smaller than this, off the baseline, is a superscript or a subscript."""
HANGING = 0.58
"""A bracket that is raised this far is a tall one, and no superscript."""
SPACE = 0.16
"""A wider gap is a space between words; a narrower one is kerning."""
SAME_PLACE = 0.45
"""Of a letter's width. Letters whose middles are nearer than this are printed over each other."""
FULL_SIZE_SHIFT = 0.18
"""A letter of full size that is this far off the baseline is a script."""
STACKED = 0.33
"""A superscript is at least this far above the subscript under it."""

ACCENTS = {
    "ˆ": "\u0302",
    "˜": "\u0303",
    "¯": "\u0304",
    "˙": "\u0307",
    "¨": "\u0308",
    "´": "\u0301",
    "ˇ": "\u030c",
    "˚": "\u030a",
    "ˋ": "\u0300",
    "˘": "\u0306",
    "˝": "\u030b",
    "¸": "\u0327",
}
_ASCII_ACCENTS = {"^": "ˆ", "~": "˜", "`": "ˋ"}
_BEFORE_A_TERM = tuple("=≈<>+×([")
_STRAY = re.compile(f"^([^`]*)`(?![^`]*[`'’])|[{''.join(ACCENTS).replace('˚', '')}]")
"""A backtick that opens no quotation is a misnamed symbol, and an accent on its own has lost its letter.
The ring also serves as a degree sign."""


class Placed(Struct, frozen=True):
    """A glyph in the coordinates of its own writing direction."""

    glyph: Glyph
    along: float
    up: float


def hangs(glyph: Glyph, rise: float) -> bool:
    """TeX hangs roots and tall brackets from their origin, which is then well above the baseline."""
    return glyph.char == "√" or (glyph.char in "()[]" and HANGING <= rise <= 1)


def is_shifted(item: Placed, first: Placed) -> bool:
    """TeX has no type smaller than its smallest, so the scripts of that are as large as their letters."""
    return (
        item.glyph.char.isalnum()
        and item.glyph.size == first.glyph.size
        and abs(item.up - first.up) >= FULL_SIZE_SHIFT * first.glyph.size
    )


def _level(item: Placed, first: Placed) -> str:
    rise = (item.up - first.up) / first.glyph.size
    full_size = item.glyph.size >= SCRIPT_SIZE * first.glyph.size
    if hangs(item.glyph, rise) or abs(rise) <= SAME_BASELINE or (full_size and not is_shifted(item, first)):
        return ""
    return "^" if rise > 0 else "_"


def _without_overprinted_spaces(members: list[Placed]) -> list[Placed]:
    """Browsers put one where a line may break, and draw the next letter over it."""
    places = {round(item.along, 1) for item in members if item.glyph.char != " "}
    return [item for item in members if item.glyph.char != " " or round(item.along, 1) not in places]


def _coincide(a: Placed, b: Placed) -> bool:
    apart = abs(a.along + a.glyph.advance / 2 - b.along - b.glyph.advance / 2)
    return apart < SAME_PLACE * max(a.glyph.advance, b.glyph.advance)


def _without_overprints(members: list[Placed]) -> list[Placed]:
    """A letter that is printed twice is bold or has a shadow. Two different ones in one place cannot be read."""
    kept = members[:1]
    for item in members[1:]:
        last = kept[-1]
        chars = last.glyph.char, item.glyph.char
        if not _coincide(last, item):
            kept.append(item)
        elif chars[1] in _ASCII_ACCENTS and chars[0].isalpha():
            kept.append(_as(item, _ASCII_ACCENTS[chars[1]]))
        elif chars[0] in _ASCII_ACCENTS and chars[1].isalpha():
            kept[-1:] = _as(last, _ASCII_ACCENTS[chars[0]]), item
        elif abs(item.up - last.up) >= STACKED * members[0].glyph.size:
            kept.append(item)
        elif chars[0] != chars[1]:
            clash = all(char.isalnum() and char not in ACCENTS for char in chars)
            kept.append(_as(item, UNKNOWN) if clash else item)
    return kept


def _is_over_a_letter(accent: Placed, members: list[Placed]) -> bool:
    """One that stands alone is a sign, as the ring is in "20˚"."""
    middle = accent.along + accent.glyph.advance / 2
    return any(
        item.along <= middle <= item.along + item.glyph.advance + SPACE * item.glyph.size
        for item in members
        if item.glyph.char not in (accent.glyph.char, "^", "~", "`") and not item.glyph.char.isdigit()
    )


def _is_nested(item: Placed, script: Placed) -> bool:
    """Whether it is an exponent on the script before it. An index there may be spelled along, as in `x_ij`."""
    rise = (item.up - script.up) / script.glyph.size
    smaller = item.glyph.size < SCRIPT_SIZE * script.glyph.size
    return smaller and item.glyph.char.isalnum() and SAME_BASELINE < rise < HANGING


def _as(item: Placed, char: str) -> Placed:
    return replace(item, glyph=replace(item.glyph, char=char))


def _scripts_apart(pieces: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The letters of a superscript and of the subscript under it take turns along the line."""
    ordered = []
    for _, group in groupby(pieces, lambda piece: bool(piece[0])):
        scripts = list(group)
        ordered += sorted(scripts, key=lambda piece: piece[0] != scripts[0][0])
    return ordered


def _has_fraction(parts: list[tuple[str, str]]) -> bool:
    """A superscript over a subscript, with an operator for their base, is a numerator over a denominator."""
    return any(
        base.rstrip().endswith(_BEFORE_A_TERM) and {first, second} == {"^", "_"}
        for (_, base), (first, _), (second, _) in zip(parts, parts[1:], parts[2:], strict=False)
    )


def spell(members: list[Placed]) -> str:
    first = members[0]
    pieces: list[tuple[str, str]] = []
    end, accent = first.along, ""
    script: Placed | None = None
    for item in _without_overprints(_without_overprinted_spaces(members)):
        char, level = item.glyph.char, _level(item, first)
        if char in ACCENTS and _is_over_a_letter(item, members):
            if pieces and item.along + item.glyph.advance / 2 < end:
                pieces.append((pieces[-1][0], ACCENTS[char]))
            else:
                accent = ACCENTS[char]
            continue
        if char == "√" and pieces and item.glyph.size < SCRIPT_SIZE * first.glyph.size:
            level = pieces[-1][0]
        if level and script and _is_nested(item, script):
            # The spelling has one level of scripts.
            char = UNKNOWN
        script = item if level else None
        if item.along - end > SPACE * first.glyph.size and not level:
            pieces.append(("", " "))
        pieces.append((level, ("i" if accent and char == "ı" else char) + accent))
        end, accent = max(end, item.along + item.glyph.advance), ""
    parts = [
        (level, "".join(c for _, c in group))
        for level, group in groupby(_scripts_apart(pieces), lambda piece: piece[0])
    ]
    spelled = ""
    if _has_fraction(parts):
        parts.append(("", UNKNOWN))
    for (level, chars), (_, following) in zip(parts, [*parts[1:], ("", "")], strict=True):
        needs_braces = level and len(chars) > 1 and following[:1].isalnum()
        spelled += f"{level}{{{chars}}}" if needs_braces else level + chars
    spelled = _STRAY.sub(rf"\1{UNKNOWN}", spelled)
    # Some maths typesetters space a decimal point like punctuation.
    return unicodedata.normalize("NFC", re.sub(r"(?<=\d\.) (?=\d)", "", " ".join(spelled.split())))
