"""The prompts, which are the text files beside this one, and the one way that outside text enters them."""

from functools import cache
from pathlib import Path

import msgspec


@cache
def prompt(name: str) -> str:
    return Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").strip()


def quoted(tag: str, value: object) -> str:
    """One line of JSON between tags. Its angle brackets are escapes, so nothing in it can close the tag."""
    data = msgspec.json.encode(value).decode().replace("<", r"\u003c").replace(">", r"\u003e")
    return f"<{tag}>{data}</{tag}>"
