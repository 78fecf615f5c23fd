from pathlib import Path

import msgspec
import pytest

from qa_generation.answers import Choice, Key, Number, Range, Text, Truth, Undetermined, matches, parse


def table(path=Path(__file__).with_name("responses.txt")):  # noqa: B008
    for line in path.read_text(encoding="utf-8").split("\n"):
        if line.startswith("{"):
            key = msgspec.json.decode(line, type=Key)
        elif line and not line.startswith("#"):
            wanted, _, response = line.partition(" | ")
            yield key, response.replace("⏎", "\n"), wanted


def reading(response, key):
    match parsed := parse(response, key):
        case Choice(index):
            return "ABCDEFGH"[index]
        case Truth(value):
            return str(value).lower()
        case Number(value):
            return f"{value:.15g}"
        case Range(low, high):
            return f"{low:.15g}..{high:.15g}"
        case Undetermined():
            return "?"
        case Text():
            return "right" if matches(parsed, key) else "wrong"
    return "-"


@pytest.mark.parametrize(("key", "response", "wanted"), list(table()), ids=lambda value: str(value)[:30])
def test_a_response_is_read_as_a_person_would_read_it(key, response, wanted):
    assert reading(response, key) == wanted
