"""Turns the bytes of a PDF string into characters and widths."""

import io
import logging
import re
import unicodedata
from contextlib import suppress
from functools import cached_property
from statistics import median

from fontTools.ttLib import TTFont
from msgspec import Struct
from playa.encodingdb import name2unicode
from playa.font import CIDFont, Font, SimpleFont, TrueTypeFont, Type1Font, Type3Font
from playa.fontmetrics import FONT_METRICS
from playa.pdftypes import stream_value

from extractors.page.misnamed import UPPER_HALF, corrections
from extractors.page.model import UNKNOWN

# The parsers remark on every oddity of a file that they then read well.
logging.getLogger("playa").setLevel(logging.CRITICAL)
logging.getLogger("fontTools").setLevel(logging.CRITICAL)

USUAL_ADVANCE = (0.2, 1.3)
"""Ems. A Type 3 font whose median advance is outside this range has a unit other than the em."""
DIGIT_ADVANCE = 0.52
"""Ems."""
LIGATURE_ADVANCE = 0.495
"""Ems. An f or a t this wide, in a font whose widths vary, is a ligature that is mapped to its first letter."""
HARD_SPACE, SOFT_HYPHEN = 0xA0, 0xAD
"""Codes in WinAnsiEncoding."""

_SIZED_SYMBOL = re.compile(r"(?:[bB]igg?|display|text|wide|oldstyle)$")
_CODE_POINT = re.compile(r"u(?:ni)?[0-9A-F]{4,6}")
_VARIATION = re.compile(r"[\ufe00-\ufe0f]")
"""Invisible marks, by which TeX tells the sizes of one symbol apart."""
_WIDE_LETTERS = re.compile(r"(?i)math|cmmi|mono|courier|consol")
_TEX_NAMES = {
    "prime": "′",
    "bardbl": "‖",
    "epsilon1": "ε",
    "lscript": "ℓ",
    "angbracketleft": "⟨",
    "angbracketright": "⟩",
    "lessmuch": "≪",
    "greatermuch": "≫",
    "rho1": "ϱ",
    "pi1": "ϖ",
    "similarequal": "≃",
    "star": "⋆",
}
_KEY_SYMBOLS = frozenset("⇥⇤⌅⇧⌃⌥⌦↵✏⇣⌘✓◆⌫⇠⇡⇢⎋⌧")
"""macOS maps the low codes of TeX's fonts, which are Greek letters and operators, to these."""
_PLAIN = str.maketrans({"−": "-", "‐": "-", "\xad": "-", "\xa0": " ", "\u2009": " ", "\u202f": " "})
_OLDSTYLE_DIGITS = {0xF730 + digit: str(digit) for digit in range(10)}


class Character(Struct, frozen=True):
    code: int
    char: str
    advance: float
    """For a font size of 1."""
    word_break: bool
    """Whether word spacing applies."""


def named_char(name: str) -> str:
    """The character that a glyph name stands for, or an empty string."""
    for candidate in (name, _SIZED_SYMBOL.sub("", name)):
        with suppress(KeyError, ValueError):
            if char := _plain(name2unicode(candidate)):
                return char
    return UNKNOWN if _CODE_POINT.fullmatch(name) else _TEX_NAMES.get(name, "")


def _plain(chars: str) -> str:
    chars = _VARIATION.sub("", chars).translate(_OLDSTYLE_DIGITS).translate(_PLAIN)
    if chars.isspace():
        return " "
    if set(chars) == {"-"}:
        # macOS lists all the characters that share the hyphen's glyph.
        return "-"
    if any(unicodedata.category(char)[0] == "C" for char in chars):
        return ""
    # Ligatures and mathematical alphabets are styles of plain letters.
    return unicodedata.normalize("NFKC", chars) if chars >= "\ufb00" else chars


class Typeface:
    def __init__(self, font: Font, number: int) -> None:
        self.number = number
        self._font = font
        self._known: dict[int, Character] = {}
        self.symbols = "ding" in font.fontname.lower()
        self._corrections = corrections(font.fontname)
        self.em = 1.0
        if isinstance(font, Type3Font):
            advance = median([abs(font.hdisp(code)) for code, w in font.widths.items() if w] or [1.0])
            if not USUAL_ADVANCE[0] <= advance <= USUAL_ADVANCE[1]:
                self.em = advance / DIGIT_ADVANCE

    def decode(self, string: bytes) -> list[Character]:
        font = self._font
        if not isinstance(font, SimpleFont):
            return [
                Character(
                    cid,
                    self._checked(cid, (_plain(c) if self._mapped else "") or UNKNOWN),
                    font.hdisp(cid),
                    False,
                )
                for cid, c in font.decode(string)
            ]
        for code in string:
            if code not in self._known:
                self._known[code] = Character(
                    code,
                    self._checked(code, _simple_char(font, code)),
                    _advance(font, code),
                    code == ord(" "),
                )
        return [self._known[code] for code in string]

    def _checked(self, code: int, char: str) -> str:
        font = self._font
        # matplotlib and MATLAB name these rightly, and "µ" at another code is no stand-in for what is at its own.
        if not (isinstance(font, Type1Font | Type3Font) and char in UPPER_HALF and char != chr(code)):
            char = self._corrections.get(char, char)
        if char in ("f", "t") and font.hdisp(code) >= LIGATURE_ADVANCE * self.em and not self._may_be_wide:
            named = isinstance(font, SimpleFont) and font.encoding.get(code) == char
            return char if named else UNKNOWN
        return char

    @cached_property
    def _mapped(self) -> bool:
        """Where a composite font says nothing of its characters, playa gives the glyphs' numbers as such."""
        font = self._font
        return (
            not isinstance(font, CIDFont)
            or "ToUnicode" in font.spec
            or bool(font.tounicode or font.unicode_map)
        )

    @cached_property
    def _may_be_wide(self) -> bool:
        widths = [width for width in self._font.widths.values() if width]
        fixed = len(widths) > 2 and widths.count(median(widths)) > len(widths) * 2 / 3
        return fixed or _WIDE_LETTERS.search(self._font.fontname) is not None


def _advance(font: SimpleFont, code: int) -> float:
    """Origin gives no widths for the common fonts, which it does not embed."""
    if isinstance(font, TrueTypeFont) and code not in font.widths:
        _, widths = FONT_METRICS["Times-Roman" if "Times" in font.fontname else "Helvetica"]
        return widths.get(named_char(font.encoding.get(code, "")), 1000 * DIGIT_ADVANCE) / 1000
    return font.hdisp(code)


def _simple_char(font: SimpleFont, code: int) -> str:
    name = font.encoding.get(code, "")
    if code == SOFT_HYPHEN and name == font.encoding.get(HARD_SPACE) == "space":
        # playa's WinAnsiEncoding has a space here, where the PDF standard has a second hyphen.
        name = "hyphen"
    mapped = _plain(font.tounicode.bytes2unicode.get(bytes([code]), "")) if font.tounicode else ""
    if name and mapped in _KEY_SYMBOLS and "Dingbats" not in font.fontname:
        return named_char(name) or UNKNOWN
    if name in _TEX_NAMES and mapped.isascii():
        # A map that was made from the codes gives the character in whose place the glyph is.
        return _TEX_NAMES[name]
    if _maps_to_itself(font, code):
        # Such as the "ti" ligature of Calibri, which would turn "time" into "9me".
        return " " if _is_blank(font, code) else UNKNOWN
    if "Dingbats" in font.fontname:
        return "●" if name == "a71" else UNKNOWN
    if char := mapped or named_char(name):
        return char
    # TeX's bitmap fonts name each glyph after its code, which is ASCII for digits and the point.
    return chr(code) if name == f"a{code}" and chr(code) in "0123456789." else UNKNOWN


def _maps_to_itself(font: SimpleFont, code: int) -> bool:
    """macOS numbers a subset's glyphs from "!" on, and maps one whose character it does not know to its number."""
    known = font.tounicode.bytes2unicode if font.tounicode and not font.encoding else {}
    renumbered = list(known) == [b"!"] or any(key != char.encode() for key, char in known.items())
    return known.get(bytes([code])) == chr(code) and min(known) == b"!" and renumbered


def _is_blank(font: SimpleFont, code: int) -> bool:
    if "FontFile2" not in font.descriptor:
        return False
    program = TTFont(io.BytesIO(stream_value(font.descriptor["FontFile2"]).buffer))
    tables = program["cmap"].tables if "cmap" in program else []
    return any(code in t.cmap and program["glyf"][t.cmap[code]].numberOfContours == 0 for t in tables)
