"""Symbol fonts that give each glyph the letter whose place it takes, such as "p" for TeX's root sign."""

import re
from string import ascii_letters, ascii_lowercase, digits

from extractors.page.model import UNKNOWN

_Table = dict[str, str]


def _table(claimed: str, meant: str) -> _Table:
    return dict(zip(claimed, meant, strict=True))


def _unknown(claimed: str) -> _Table:
    return dict.fromkeys(claimed, UNKNOWN)


UPPER_HALF = "".join(map(chr, range(0xA1, 0xC5)))
_MATH_ITALIC = _table(":;=@`!\"#'%", ".,/∂ℓωεϑφϱ") | _unknown("$&()*+?[]^_{|}~")
_MATH_SYMBOLS = _unknown(ascii_lowercase + digits + "\"#$%&'()+,:;<=>?@[]^_`") | _table(
    "pfghijkr012!", "√{}⟨⟩|‖∇′∞∈→"
)
_SYMBOL = _table(ascii_letters, "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ")
_MATHABX = _unknown(ascii_letters + digits + '"`´{“”') | _table("pqrstu", "()[]{}")

_FONTS: tuple[tuple[str, _Table], ...] = (
    # The TrueType versions of Computer Modern, whose names are in lower case, move its first 32 glyphs up.
    # They give the glyph in the place of "·" the code of "∙" too.
    (
        r"[Cc]mmib?\d",
        _MATH_ITALIC | _table("¡¢£¤¥¦§¨©ª®¯°±²³´µ¶·∙¸¹º»¼½¾¿ÀÁÂÃ", "ΓΔΘΛΞΠΣΥΦΨαβγδϵζηθικκλμνξπρστυϕχψ"),
    ),
    (r"[Cc]mb?sy\d", _unknown(UPPER_HALF) | _MATH_SYMBOLS | _table("¡¢£¤§±·∙¸»¼", "-·×*±∘≤≤≥∼≈")),
    (r"[Cc]mr\d", _table("¡¢£¤¥¦§¨©ª", "ΓΔΘΛΞΠΣΥΦΨ")),
    (r"CMMIB?\d|LMMathItalic", _MATH_ITALIC),
    (r"CMB?SY\d|LMMathSymbols|\b[tp]xsy", _MATH_SYMBOLS),
    (r"(?i)\bmatha\d", _MATHABX),
    (r"\bSymbol(MT)?$", _SYMBOL),
    (
        r"(?i)cmex\d|LMMathExtension|\b[tp]xex|\bmath[bx]\d|msam\d|stmary|wasy\d|MT-?Extra|MaplePi|dings",
        _unknown(ascii_letters + digits + UPPER_HALF + "!\"#$%&'"),
    ),
)


def corrections(font_name: str) -> _Table:
    """What the font shows for each character that it may claim but does not have."""
    return next((table for pattern, table in _FONTS if re.search(pattern, font_name)), {})
