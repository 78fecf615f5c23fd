"""Recognises one line of print, with the PP-OCR model that the rapidocr package ships."""

import unicodedata
from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

HEIGHT = 48
"""Pixels: the model's input."""
_MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"
_FIRST_IDEOGRAPH = "\u2e80"
_PLAIN = str.maketrans("−–—‐’‘“”", "----''\"\"")


class Seen(Struct, frozen=True):
    char: str
    x: float
    """Pixels from the left. It lies on the glyph or just beside it."""
    confidence: float
    after_space: bool


class _Model(Struct, frozen=True):
    session: Any
    alphabet: list[str]
    """The character of each output. The first is the blank that stands between characters."""


@cache
def _model() -> _Model:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # One thread gives the same sums on every run, and the pipeline has a process for each core.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    path = str(distribution("rapidocr").locate_file(_MODEL))
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    chars = session.get_modelmeta().custom_metadata_map["character"].splitlines()
    plain = (unicodedata.normalize("NFKC", char).translate(_PLAIN) for char in chars)
    return _Model(session, ["", *plain, " "])


def recognise(strip: NDArray[np.uint8]) -> list[Seen]:
    """`strip` is grey and `HEIGHT` high. An ideograph has no confidence: boxes and dashes pass for them."""
    model = _model()
    pixels = np.repeat(strip[None, None].astype(np.float32) / 127.5 - 1, 3, axis=1)
    (steps,) = model.session.run(None, {model.session.get_inputs()[0].name: pixels})[0]
    seen: list[Seen] = []
    last, after_space = 0, False
    for step, index in enumerate(steps.argmax(axis=1).tolist()):
        char = model.alphabet[index]
        confidence = float(steps[step, index]) if len(char) == 1 and char < _FIRST_IDEOGRAPH else 0.0
        if char == " ":
            after_space = True
        elif char and index != last:
            seen.append(Seen(char, (step + 0.5) * strip.shape[1] / len(steps), confidence, after_space))
            after_space = False
        elif char and confidence > seen[-1].confidence:
            seen[-1] = Seen(char, seen[-1].x, confidence, seen[-1].after_space)
        last = index
    return seen


class Match(Struct, frozen=True):
    """What was seen at one glyph. `chars` is empty for nothing, and longer than one for a ligature."""

    chars: str = ""
    confidence: float = 0.0
    after_space: bool = False


_LIGATURES = frozenset(("ff", "fi", "fl", "ft", "ti", "tt", "tf", "ffi", "ffl", "tti", "fti", "Th"))
_SKIP = 14.0
"""Pixels of misplacement that cost as much as a glyph with no character, or a character with no glyph."""


def align(seen: list[Seen], spans: list[tuple[float, float]]) -> list[Match]:
    """Gives each glyph, known by its left and right edge in the strip, the characters that lie on it."""
    best: dict[tuple[int, int], tuple[float, tuple[Match, ...]]] = {(0, 0): (0.0, ())}

    def offer(place: tuple[int, int], cost: float, matches: tuple[Match, ...]) -> None:
        if place not in best or cost < best[place][0]:
            best[place] = cost, matches

    for glyph, (left, right) in enumerate(spans):
        for at in range(len(seen) + 1):
            if (glyph, at) not in best:
                continue
            cost, matches = best[glyph, at]
            offer((glyph + 1, at), cost + _SKIP, (*matches, Match()))
            for end in range(at + 1, min(at + 3, len(seen)) + 1):
                taken = seen[at:end]
                chars = "".join(one.char for one in taken)
                miss = sum(max(left - one.x, one.x - right, 0) for one in taken)
                if miss > HEIGHT * len(taken):
                    break
                sound = len(taken) == 1 or chars in _LIGATURES
                confidence = min(one.confidence for one in taken) if sound else 0.0
                extra = (len(taken) - 1) * (_SKIP / 4 if sound else _SKIP)
                match = Match(chars, confidence, taken[0].after_space)
                offer((glyph + 1, end), cost + miss + extra, (*matches, match))
    return list(best.get((len(spans), len(seen)), (0.0, [Match()] * len(spans)))[1])
