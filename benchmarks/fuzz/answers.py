"""The answer parser. An input is a response, then the format, question, key and options, with NULs between."""

import math
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import msgspec

from benchmarks.fuzz import REPOSITORY
from qa_generation.answers import Choice, Key, Number, Range, matches, parse, plain, quantity
from qa_generation.answers.passages import only_undetermined
from storage.records.questions import Format

_FORMATS: dict[str, Format] = {"c": "choice", "t": "true_false", "o": "open"}


def seeds() -> Iterator[bytes]:
    fields: tuple[str, ...] = ()
    for line in (REPOSITORY / "tests/qa_generation/answers/responses.txt").read_text("utf-8").split("\n"):
        if line.startswith("{"):
            key = msgspec.json.decode(line, type=Key)
            fields = (key.format[0], key.question, key.answer, *key.options)
        elif fields:
            yield "\0".join((line.partition(" | ")[2].replace("⏎", "\n"), *fields)).encode()


def tokens() -> Iterator[bytes]:
    """The words of the parser's own patterns, and characters that change under case folding or NFKC."""
    source = "".join(path.read_text("utf-8") for path in REPOSITORY.glob("qa_generation/answers/*.py"))
    yield from (
        f" {word} ".encode() for word in sorted(set(re.findall(r"(?<=[|:])[a-z' ]{2,}(?=[|)])", source)))
    )
    signs = r'** \boxed{ } {"answer":" "} \ud800 </think> Answer: 1e308 e-999 10^ 2^ /0 % ± ٣ ½ ² ſ İ ı ß ﬁ K µs ① ms'
    yield from (*signs.encode().split(), b"9" * 64, b"\n", b". ")


def _holds(response: str, key: Key, index: int) -> bool:
    """Loosely: the option's letter, or every letter of its words."""
    option, letters = key.options[index], set(unicodedata.normalize("NFKC", response).casefold())
    if chr(ord("a") + index) in letters or only_undetermined(option) or "\\u" in response:
        return True
    return quantity(option) is not None or set(filter(str.isalpha, plain(option))) <= letters


def check(data: bytes, _: Path) -> None:
    response, form, question, answer, *options = [*data.decode(errors="replace").split("\0"), "", "", ""]
    key = Key(_FORMATS.get(form, "open"), answer, tuple(filter(None, options))[:26], question=question)
    key = msgspec.structs.replace(
        key, computed=len(data) % 2 == 0, lettered=len(data) % 3 == 0, rivals=key.options
    )
    parsed = parse(response, key)
    matches(parsed, key)
    msgspec.json.encode(parsed)  # Text that is not valid Unicode cannot be stored.
    match parsed:
        case Choice(index):
            assert _holds(response, key, index), "the response does not hold the option"
        case Number(value):
            assert math.isfinite(value), "the number is not finite"
        case Range(low, high):
            assert -math.inf < low <= high < math.inf, "the range is reversed or not finite"
    if key.format == "choice" and key.options:
        other = msgspec.structs.replace(key, answer=key.options[len(data) % len(key.options)])
        assert parse(response, other) == parsed, "the reading depends on which option is right"
