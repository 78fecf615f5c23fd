"""From bytes and cells to text."""

import json
import re
import unicodedata

import ftfy

from chartmine.errors import BadFile, UsageError

_ERROR = re.compile(r"#[^\W\d][\w/]*[!?]|#N/A|#{3,}|Err:\d{3}")


def decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that was used."""
    try:
        text, used = (data.decode(encoding), encoding) if encoding else ftfy.guess_bytes(data)
    except LookupError as error:
        raise UsageError(f"no encoding {encoding!r}: name one such as cp1251 or shift_jis") from error
    except UnicodeError as error:
        raise BadFile(f"it is not in the encoding {encoding or 'that its first bytes name'}") from error
    return text.lstrip("\ufeff"), used


def from_json(text: str) -> object:
    """Numbers stay as they were written, and NaN, which pandas writes for an empty cell, is None."""
    constants = {"Infinity": "inf", "-Infinity": "-inf"}
    return json.loads(text, strict=False, parse_float=str, parse_int=str, parse_constant=constants.get)


def keyword(cell: object) -> str:
    """A header, a verdict or a reason in its one spelling."""
    text = unicodedata.normalize("NFKC", str(cell or ""))
    return re.sub(r"[\s_-]+", "_", text.strip("\ufeff\u200b'\"*:.! \t\r\n").lower())


def text_of(cell: object, name: str) -> str:
    """A number or a truth value is written out, and an empty cell is empty text."""
    if isinstance(cell, list | dict | tuple):
        raise BadFile(f"`{name}` holds several values, and not one")
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, float):
        return f"{cell:.15g}"
    # JSON can hold half of a surrogate pair, where a token limit cut a character in two.
    return "" if cell is None else str(cell).encode(errors="replace").decode()


def is_error(text: str) -> bool:
    """Whether it is what a spreadsheet shows for a formula that failed."""
    return bool(_ERROR.fullmatch(text))
