"""arXiv ids as people write them: bare, with a prefix, as a link or as a DOI."""

import re
from urllib.parse import unquote

from msgspec import Struct

from extractors.sources import arxiv_name

# Months as YYMM: ids of the form YYMM.NNNN began in the first, and grew a fifth digit in the second.
_FIRST_NEW_MONTH = "0704"
_FIRST_LONG_MONTH = "1501"
_WRAPPED = re.compile(
    r"(?:(?:https?://)?(?:(?:www|export|browse|ar5iv\.labs)\.)?arxiv\.org/(?:abs|pdf|src|html|e-print|format|ps)/"
    r"|(?:(?:https?://)?(?:dx\.)?doi\.org/|doi:\s*)?10\.48550/arxiv\."
    r"|(?:oai:)?arxiv(?:\.org)?\s*[:\s]\s*"
    r"|(?:corr,?\s+)?abs/)?"
    # An old id may carry a subject class, which is no part of it: math.GT/0309136.
    r"(?:(?P<archive>[a-z-]+)(?:\.[a-z-]+)?/)?(?P<number>[0-9.]+[0-9](?:v[1-9][0-9]*)?)"
    r"(?:\.pdf)?/?(?:[?#]\S*)?(?:\s*\[[a-z.-]+\])?",
    re.IGNORECASE,
)


class ArxivId(Struct, frozen=True):
    paper_id: str
    version: int | None = None

    def __str__(self) -> str:
        return f"{self.paper_id}v{self.version}" if self.version else self.paper_id


def digits_in(month: str) -> int:
    """How many digits follow the dot in the ids of a month, given as YYMM."""
    return 4 if month < _FIRST_LONG_MONTH else 5


def parse_id(text: str) -> ArxivId | None:
    """The id that the whole of `text` names. One with a digit too few or too many names no paper."""
    match = _WRAPPED.fullmatch(" ".join(unquote(text).split()))
    name = match and arxiv_name((match["archive"] or "") + match["number"])
    if not match or not name:
        return None
    month, dot, number = name.name.partition(".")
    if dot and (month < _FIRST_NEW_MONTH or len(number) != digits_in(month) or not int(number)):
        return None
    return ArxivId(name.name, name.version)
