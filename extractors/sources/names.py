"""What a source's file name says about its paper."""

import re
from pathlib import Path

from msgspec import Struct

_ARCHIVE = r"\.(?:tar\.gz|tar\.bz2|tar\.xz|tgz|tar|zip|gz)"
_ARCHIVE_SUFFIX = re.compile(rf"{_ARCHIVE}$", re.IGNORECASE)
_SOURCE_SUFFIX = re.compile(rf"(?:\.tex|\.pdf)?(?:{_ARCHIVE})?$", re.IGNORECASE)
# Compressed files that a paper's own folder holds.
_NOT_AN_ARCHIVE = re.compile(r"\.(?:synctex|eps|ps|csv|tsv|json|jsonl|dat|txt)\.gz$", re.IGNORECASE)
# arXiv names a download `arXiv-2401.01234v2`, and drops the slash of an old id: `cs0112017`.
_MONTH = r"\d\d(?:0[1-9]|1[0-2])"
_ARXIV = re.compile(
    rf"(?:arxiv[-_:])?(?:(?P<new>{_MONTH}\.\d{{4,5}})|"
    r"(?P<archive>astro-ph|cond-mat|gr-qc|hep-(?:ex|lat|ph|th)|math-ph|nlin|nucl-(?:ex|th)|physics|quant-ph|math|cs|"
    r"q-bio|acc-phys|adap-org|alg-geom|ao-sci|atom-ph|bayes-an|chao-dyn|chem-ph|cmp-lg|comp-gas|dg-ga|funct-an|"
    rf"mtrl-th|patt-sol|plasm-ph|q-alg|solv-int|supr-con)_?(?P<number>{_MONTH}\d{{3}}))(?:v(?P<version>\d{{1,3}}))?",
    re.IGNORECASE,
)


class PaperName(Struct, frozen=True):
    name: str
    on_arxiv: bool = False
    version: int | None = None


def printable(name: str) -> str:
    """File names are bytes, and Parquet and JSON take only valid Unicode."""
    return name.encode(errors="replace").decode()


def is_archive(path: Path) -> bool:
    named = _ARCHIVE_SUFFIX.search(path.name) or _ARXIV.fullmatch(path.name)
    return bool(named) and not _NOT_AN_ARCHIVE.search(path.name) and path.is_file()


def arxiv_name(stem: str) -> PaperName | None:
    """The paper that arXiv would give this file name, less its suffix."""
    match = _ARXIV.fullmatch(stem)
    if not match:
        return None
    arxiv_id = match["new"] or f"{match['archive'].lower()}/{match['number']}"
    return PaperName(arxiv_id, on_arxiv=True, version=int(match["version"]) if match["version"] else None)


def name_of(source: Path) -> PaperName:
    stem = source.name if source.is_dir() else _SOURCE_SUFFIX.sub("", source.name) or source.name
    return arxiv_name(stem) or PaperName(printable(stem))
