"""Short names for the licences that arXiv offers. A name covers all of a licence's editions."""

import re
from collections.abc import Iterable

from chartmine.errors import UsageError

_PATHS = {
    "cc-by": "creativecommons.org/licenses/by/",
    "cc-by-sa": "creativecommons.org/licenses/by-sa/",
    "cc-by-nc-sa": "creativecommons.org/licenses/by-nc-sa/",
    "cc-by-nc-nd": "creativecommons.org/licenses/by-nc-nd/",
    "cc0": "creativecommons.org/publicdomain/zero/",
    "public-domain": "creativecommons.org/licenses/publicdomain/",
    "arxiv": "arxiv.org/licenses/",
}
OPEN = frozenset({"cc-by", "cc-by-sa", "cc0", "public-domain"})
"""Those that let anyone redistribute and alter a figure, for any purpose."""


def short_name(url: str | None) -> str | None:
    address = re.sub(r"^https?://(www\.)?", "", url or "").rstrip("/") + "/"
    return next((name for name, path in _PATHS.items() if address.startswith(path)), None)


def may_share(url: str | None) -> bool:
    """Whether others may pass a paper's figures on. A licence that is unknown does not let them."""
    return short_name(url) not in (None, "arxiv")


def licenses_named(names: Iterable[str]) -> frozenset[str]:
    chosen: set[str] = set()
    for name in names:
        plain = short_name(name) or name.strip().lower().replace(" ", "-")
        if plain != "open" and plain not in _PATHS:
            raise UsageError(f"no licence {name!r}: choose from open, {', '.join(_PATHS)}")
        chosen |= OPEN if plain == "open" else {plain}
    return frozenset(chosen)
