"""Short names for the licences of arXiv and Creative Commons. A name covers all of a licence's editions."""

import re
from collections.abc import Iterable

from chartmine.errors import UsageError

_PATHS = {
    "cc-by": "creativecommons.org/licenses/by/",
    "cc-by-sa": "creativecommons.org/licenses/by-sa/",
    "cc-by-nd": "creativecommons.org/licenses/by-nd/",
    "cc-by-nc": "creativecommons.org/licenses/by-nc/",
    "cc-by-nc-sa": "creativecommons.org/licenses/by-nc-sa/",
    "cc-by-nc-nd": "creativecommons.org/licenses/by-nc-nd/",
    "cc0": "creativecommons.org/publicdomain/zero/",
    "public-domain": "creativecommons.org/licenses/publicdomain/",
    "arxiv": "arxiv.org/licenses/",
}
_NEWEST = {"cc0": "1.0/", "public-domain": "", "arxiv": "nonexclusive-distrib/1.0/"}
_ADDRESS = re.compile(r"(?P<scheme>https?://)?[a-z0-9./_-]+")
_NAME_AND_EDITION = re.compile(r"(.*?)(?:-([1-4]\.[05]))?")
OPEN = frozenset({"cc-by", "cc-by-sa", "cc0", "public-domain"})
"""Those that let anyone redistribute and alter a figure, for any purpose."""


def short_name(url: str | None) -> str | None:
    address = re.sub(r"^https?://(www\.)?", "", url or "").rstrip("/") + "/"
    return next((name for name, path in _PATHS.items() if address.startswith(path)), None)


def may_share(url: str | None) -> bool:
    """Whether others may pass a paper's figures on. A licence that is unknown does not let them."""
    return short_name(url) not in (None, "arxiv")


def license_url(text: str) -> str:
    """From an address, or a name such as `CC BY-SA 3.0`. A name with no edition means the newest."""
    if (address := _ADDRESS.fullmatch(text.lower())) and short_name(address[0]):
        return address[0] if address["scheme"] else f"http://{address[0]}"
    plain = _NAME_AND_EDITION.fullmatch(re.sub(r"[\s_\u2010-\u2014-]+", "-", text.lower()))
    if not plain or plain[1] not in _PATHS:
        raise UsageError(f"no licence {text!r}: give its address, or choose from {', '.join(_PATHS)}")
    name, edition = plain.groups()
    return f"http://{_PATHS[name]}{_NEWEST.get(name, f'{edition or 4.0}/')}"


def licenses_named(names: Iterable[str]) -> frozenset[str]:
    chosen: set[str] = set()
    for name in names:
        plain = short_name(name) or name.strip().lower().replace(" ", "-")
        if plain != "open" and plain not in _PATHS:
            raise UsageError(f"no licence {name!r}: choose from open, {', '.join(_PATHS)}")
        chosen |= OPEN if plain == "open" else {plain}
    return frozenset(chosen)
