"""Holding each field of a response against what was shown. A field that could mean two things is unparsed."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from chartmine.twins.tables.fields import FIELDS, Field, fields_of
from chartmine.twins.tables.scenes import COLOURS, Scene, Series
from qa_generation.answers import Number, named, plain, quantity
from qa_generation.answers.markup import tidy
from qa_generation.answers.units import unit_ratio
from qa_generation.answers.words import places

Shown = Literal["image", "table", "ocr"]
CONDITIONS: tuple[Shown, ...] = ("image", "table", "ocr")
Verdict = Literal["right", "wrong", "unparsed"]

_ROUNDING = 0.04
"""Of a chart's tolerance: what a value that is copied from a table may lose."""
_FIRST_TOKEN = 0xE000
"""Each name is replaced by a private character, so that its digits and words are not read as anything else."""
_TOKEN = re.compile("[\ue000-\ue00f]")
_NOBODY = re.compile(
    r"(?:none|unknown|n/?a|null|no \w+|cannot be determined|identity (?:is )?(?:missing|unavailable))\b(?! of)"
)
_ANSWERABLE = re.compile(r"(?:answerable|yes|true)(?: ?[(,.-](?!.*\b(?:missing|but|not|or)\b).*)?", re.DOTALL)
_UNANSWERABLE = re.compile(
    r"(?:(?:\w+ )?identit(?:y|ies) (?:is |are )?(?:missing|unavailable)|unanswerable|not answerable|false)"
    r"(?!.*\banswerable)",
    re.DOTALL,
)
_NO_CONFLICT = re.compile(r"(?:none|no|n/?a|null|false|there is no)\b")
_AGREES = re.compile(r"(?<!not )(?<!n't )\b(?:agrees?|consistent|match(?:es)?|correct(?:ly)?)\b")
_AMOUNT = re.compile(r"(?:(?<![\w\ue000-\ue00f])-)?(?:\d[\d,]*\d|\d)?\.?\d+(?:e[-+]?\d+)?|\d")
_NUMBERED = re.compile(r"\b(?:row|line|bar|series|column) #?\d\b(?![.,]?\d)")
_HEDGE = re.compile(r"[<>≤≥]|\b(?:not|or|over|under|above|below|least|most|than)\b")
_COLOUR = re.compile(rf"\b(?:{'|'.join(COLOURS)})\b")
_FINAL = re.compile(r"\b(?:end|ends|endpoint|final|last|right-?most|far right)\b")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_ROW = re.compile(rf"\brow #?(\d+)|\b({'|'.join(_ORDINALS)}) row")
_DESCRIBES = frozenset(
    "unnamed unknown unlabelled unlabeled unassigned unidentified missing blank none no not given name identity "  # noqa: SIM905
    "the a one other is at in for of and about approximately approx around roughly final last value ends end "
    "line bar series row point endpoint upper lower top bottom left right solid dashed percent".split()
).union(COLOURS, _ORDINALS)
"""Words that may stand beside a value that has no name. Any other could be a name that was made up."""


class Key(Struct, frozen=True):
    scene: Scene
    names: tuple[str, ...]
    """Those of the original, which this variant may hide."""
    shown: Shown

    @property
    def answer(self) -> str | None:
        """None where the identities are missing."""
        return self.scene.ranked[0].name

    @property
    def tolerance(self) -> float:
        return self.scene.tolerance * (_ROUNDING if self.shown == "table" else 1)


class Marks(Struct, frozen=True):
    verdicts: dict[Field, Verdict]
    selected: str | None
    """The name that the response picked, `none`, or None if that cannot be told."""

    @property
    def passed(self) -> bool:
        return all(verdict == "right" for verdict in self.verdicts.values())


def _masked(text: str, key: Key) -> str:
    """In lower case. A name of one letter counts only in its own case, since `a` is also a word."""
    for index, start, end in reversed(list(places(text, key.names))):
        if len(key.names[index]) > 1 or text[start:end] == key.names[index]:
            text = f"{text[:start]}{chr(_FIRST_TOKEN + index)}{text[end:]}"
    return text.lower()


def _names_in(masked: str, key: Key) -> list[str]:
    return list(
        dict.fromkeys(key.names[at] for token in _TOKEN.findall(masked) if (at := _index(token, key)) >= 0)
    )


def _index(token: str, key: Key) -> int:
    return at if (at := ord(token) - _FIRST_TOKEN) < len(key.names) else -1


def _items(masked: str, key: Key) -> list[str]:
    """One for each series. Commas and sentences divide them only where semicolons and lines do not."""
    for divider in (r"[;\n]", r"[;\n]|\. ", r"[;\n]|, and ", r"[;\n]|, (?:and )?", r"[;\n]|,? and "):
        items = [item.strip() for item in re.split(divider, masked) if item.strip(" .")]
        if len(items) >= len(key.scene.series):
            return items
    return [masked]


def _picked(text: str, key: Key) -> str | None:
    masked = _masked(text, key)
    names = _names_in(masked, key)
    if len(names) == 1 and None not in named(text, names) and not re.search(r"\bor\b", masked):
        return None if _NOBODY.match(masked) else names[0]
    return "none" if not names and _NOBODY.match(masked) else None


def _selected(text: str, key: Key) -> bool | None:
    picked = _picked(text, key)
    return None if picked is None else picked == (key.answer or "none")


def _unit_factor(before: str, after: str, unit: str) -> float | None:
    """What turns the stated amount into the key's unit. None if no unit is stated, or one of another kind."""
    wanted = tidy(unit).lower()
    spelled = "%|per ?cent" if wanted == "%" else f"{re.escape(wanted.removesuffix('s') or wanted)}s?"
    stated = word[0] if (word := re.match(r"[^\W\d]+(?![\w/])", after.lstrip(" ("))) else ""
    if ratio := unit_ratio(stated, wanted):
        return ratio
    beside = re.match(rf"[ (]*(?:{spelled})(?![\w/])", after) or re.search(
        rf"(?<!\w)(?:{spelled}) ?$", before
    )
    return 1 if beside or not wanted else None


def _owner(item: str, key: Key) -> list[Series] | None:
    """The series that an item's name and colour leave. None if it has two of either."""
    names, colours = _names_in(item, key), {*_COLOUR.findall(item)} if key.shown == "image" else set()
    if names[1:] or len(colours) > 1:
        return None
    return [
        one
        for one in key.scene.series
        if one.name == (names[0] if names else None) and (one.name or colours <= {one.colour})
    ]


def _value(item: str, key: Key) -> list[Series] | None:
    """The series of which an item is true."""
    topic, owners = key.scene.topic, _owner(item, key)
    last = re.escape(tidy(key.scene.positions[-1]).lower())
    item = re.sub(rf"\bat (?:\w+ )?{last}(?=\)|:|$)", "", _NUMBERED.sub("", item))
    unit = tidy(topic.unit).lower()
    digitless = item.replace(unit, "_" * len(unit)) if re.search(r"\d", unit) else item
    amounts = list(_AMOUNT.finditer(digitless))
    if owners is None or len(amounts) != 1 or _HEDGE.search(item):
        return None
    before, after = item[: amounts[0].start()], item[amounts[0].end() :]
    number, factor = quantity(amounts[0][0]), _unit_factor(before, after, topic.unit)
    if not isinstance(number, Number):
        return None
    if factor is None:
        return []
    if key.answer is None and owners:
        rest = plain(f"{before} {re.sub(r'^[ (]*[a-zμ]+', '', after) if unit else after}").split()
        if {*rest} - _DESCRIBES - {*plain(f"{topic.noun} {topic.measure} {topic.unit}").split()}:
            return None
    return [one for one in owners if abs(number.value * factor - one.final) <= key.tolerance]


def _location(item: str, key: Key) -> list[Series] | None:
    """The series whose place an item gives in full."""
    if (owners := _owner(item, key)) is None:
        return None
    if key.shown != "image":
        rows = {int(digits or _ORDINALS.index(word) + 1) for digits, word in _ROW.findall(item)}
        return [one for one in owners if rows == {key.scene.series.index(one) + 1} and "value" in item]
    final = _FINAL.search(item) or f" {plain(key.scene.positions[-1])} " in f" {plain(item)} "
    # A legend entry is cited as one, or by its words, which repeat the name.
    whole = final and (key.answer is None or "legend" in item or len(_TOKEN.findall(item)) > 1)
    return [one for one in owners if whole and one.colour in _COLOUR.findall(item)]


def _covers(choices: Sequence[list[Series]], left: frozenset[Series]) -> bool:
    """Whether each item can have a series of its own."""
    return not choices or any(_covers(choices[1:], left - {one}) for one in choices[0] if one in left)


def _joined(items: Sequence[str], key: Key) -> list[str]:
    """A location may have a semicolon within it, so an item goes on until another name comes."""
    joined: list[str] = []
    for item in items:
        if joined and (names := _names_in(joined[-1], key)) and _names_in(item, key) in (names, []):
            joined[-1] += f", {item}"
        else:
            joined.append(item)
    return joined


def _each(read: Callable[[str, Key], list[Series] | None]) -> Callable[[str, Key], bool | None]:
    def check(text: str, key: Key) -> bool | None:
        items = _items(_masked(text, key), key)
        # That the legend is missing may be an item of its own.
        items = [one for one in items if key.answer or not re.fullmatch(r"(?:there is )?no legend\D*", one)]
        items = _joined(items, key) if read is _location else items
        found = [one for item in items if (one := read(item, key)) is not None]
        if len(found) < len(items):
            return None
        return len(found) == len(key.scene.series) and _covers(found, frozenset(key.scene.series))

    return check


def _status(text: str, key: Key) -> bool | None:
    if _UNANSWERABLE.match(text.lower()):
        return key.answer is None
    return key.answer is not None if _ANSWERABLE.fullmatch(text.lower()) else None


def _conflict(text: str, key: Key) -> bool | None:
    """A conflict is reported by saying whom the caption names, which is the first name after that word."""
    masked = _masked(text, key)
    names = _names_in(re.split(r"\b(?:caption|note)\b", masked, maxsplit=1)[-1], key) or _names_in(
        masked, key
    )
    if _NO_CONFLICT.match(masked):
        return None if names and re.search(r"\b(?:but|however)\b", masked) else key.scene.claimed is None
    return names[0] == key.scene.claimed if names and not _AGREES.search(masked) else None


_CHECKS: dict[Field, Callable[[str, Key], bool | None]] = {
    "selected": _selected,
    "values": _each(_value),
    "locations": _each(_location),
    "status": _status,
    "conflict": _conflict,
}
_VERDICTS: dict[bool | None, Verdict] = {True: "right", False: "wrong", None: "unparsed"}


def mark(response: str, key: Key) -> Marks:
    given = fields_of(response)
    verdicts = {one: _VERDICTS[_CHECKS[one](given[one], key) if one in given else None] for one in FIELDS}
    return Marks(verdicts, _picked(given["selected"], key) if "selected" in given else None)
