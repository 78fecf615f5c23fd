"""Symbols that pylatexenc lacks, or gives otherwise than they print."""

_SPACES = (",", ";", ":", " ", "\n", "\t", "\f", "thinspace", "medspace", "thickspace")
_NOTHING = (
    "-", "/", "!", "@", "today", "negthinspace", "negmedspace", "negthickspace", "hss", "hrulefill", "dotfill",
)  # fmt: skip
SYMBOLS = {
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys(_NOTHING, ""),
    "|": "‖", "textbackslash": "\\", "backslash": "\\", "to": "→", "gets": "←", "iff": "⇔", "implies": "⇒",
    "lvert": "|", "rvert": "|", "lVert": "‖", "rVert": "‖", "ne": "≠", "prime": "′", "S": "§", "P": "¶",
    "textless": "<", "textgreater": ">", "textunderscore": "_", "textbraceleft": "{", "textbraceright": "}",
    "textbar": "|", "textbardbl": "‖", "textminus": "−", "guillemetleft": "«", "guillemetright": "»",
    "imath": "ı", "jmath": "ȷ", "Re": "ℜ", "Im": "ℑ", "bot": "⊥", "neg": "¬", "land": "∧", "lor": "∨",
    "colon": ":", "coloneqq": ":=", "ddagger": "‡", "bigodot": "⨀", "bigsqcup": "⨆", "nsim": "≁",
    "lll": "⋘", "ggg": "⋙", "vDash": "⊨", "centerdot": "·", "cdotp": "·", "thicksim": "∼", "thickapprox": "≈",
    "la": "≲", "ga": "≳", "degree": "°",
    # The marks by which captions name a chart's series.
    "triangle": "△", "bigstar": "★", "Box": "□", "Diamond": "◇", "blacksquare": "■", "blacktriangle": "▲",
    "blacktriangledown": "▼", "blacklozenge": "◆", "CIRCLE": "●", "Circle": "○", "checkmark": "✓",
    "clubsuit": "♣", "diamondsuit": "♢", "heartsuit": "♡", "spadesuit": "♠",
}  # fmt: skip
