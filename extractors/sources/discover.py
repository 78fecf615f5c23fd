"""Tells one paper's folder from a folder of papers."""

import re
from pathlib import Path

from extractors.sources.folders import children, is_tex, walk
from extractors.sources.names import is_archive

# A class that makes a whole document, not a picture or a chapter of one.
_DOCUMENT = re.compile(
    rb"^[ \t]*\\document(?:class|style)\s*(?:\[[^\]]*\])?\s*\{(?!standalone|subfiles)", re.MULTILINE
)
_HEAD_BYTES = 1 << 16


def _holds_document(folder: Path) -> bool:
    for path in filter(is_tex, walk(folder)):
        with path.open("rb") as file:
            if _DOCUMENT.search(file.read(_HEAD_BYTES)):
                return True
    return False


def discover(path: Path) -> list[Path]:
    """The sources at `path`, one for each paper: itself, or its entries if it is a folder of papers."""
    if not path.is_dir():
        return [path]
    entries = children(path)
    if any(entry.name.startswith("00README") for entry in entries):
        return [path]
    archives = [entry for entry in entries if is_archive(entry)]
    texs = [entry for entry in entries if is_tex(entry)]
    folders = [entry for entry in entries if entry.is_dir()]
    if len(archives) > len(texs):
        # arXiv hands out a bare PDF for a paper that has no TeX source.
        pdfs = [entry for entry in entries if entry.suffix.lower() == ".pdf"]
        return sorted({*archives, *texs, *folders, *pdfs})
    if not texs and sum(map(_holds_document, folders)) > 1:
        return folders
    return [path]
