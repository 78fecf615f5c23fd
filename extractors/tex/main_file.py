"""Which of a paper's files TeX is run on."""

import posixpath
import re
from contextlib import suppress

import msgspec

from extractors.tex.files import PaperFiles
from storage.records.failures import Cause, Refusal

_TEX_SUFFIXES = (".tex", ".ltx", ".latex")
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^\]]{0,2000}\])?\s*\{([^{}]*)\}")
_BEGIN = re.compile(r"\\begin\s*\{document\}")
_INPUT = re.compile(r"\\(?:input|include|subfile|includestandalone)\b\s*\{?\s*([^\s{}\\]+)")
_PART_CLASSES = {"standalone", "subfiles", "beamer", "letter"}
_SIDE_NAME = re.compile(r"rebuttal|response|reply|cover|letter|template|sample|example|diff|(?<![a-z])old")
_SUPPLEMENT_NAME = re.compile(r"supp|appendi|(?<![a-z])s[im](?![a-z])")
_TEMPLATE_TITLE = re.compile(
    r"\\(?:icml)?title\s*\{[^{}]{0,80}"
    r"(?:formatting instructions|author guidelines|bare demo|instructions for)",
    re.IGNORECASE,
)


class _Listed(msgspec.Struct, frozen=True):
    filename: str
    usage: str = ""


class _Readme(msgspec.Struct, frozen=True):
    sources: tuple[_Listed, ...] = ()


def top_level_files(files: PaperFiles) -> list[str]:
    """The main file, then the supplements that are documents of their own."""
    listed = _listed(files)
    named = [entry.filename for entry in listed if entry.usage.startswith("toplevel")]
    if present := [name for name in dict.fromkeys(named) if name in files.paths]:
        return present
    ignored = {entry.filename for entry in listed if entry.usage == "ignore"}
    sources = _sources(files, ignored)
    documents = [path for path, text in sources.items() if _CLASS.search(text) or _BEGIN.search(text)]
    if not documents:
        raise Refusal(Cause.NO_MAIN_FILE, "no TeX file has \\documentclass or \\begin{document}")
    if len(documents) == 1:
        return documents
    reach = {path: _reached(path, sources) for path in documents}
    included = {part for path in documents for part in reach[path] - {path}}

    def rank(path: str) -> tuple[bool | int, ...]:
        whole = "".join(sources[part] for part in sorted(reach[path]))
        return (
            _BEGIN.search(whole) is not None and not _is_part(sources[path]),
            path not in included,
            not _TEMPLATE_TITLE.search(sources[path]),
            not _SIDE_NAME.search(_stem(path)),
            not _SUPPLEMENT_NAME.search(_stem(path)),
            posixpath.splitext(path)[0] + ".bbl" in files.paths,
            -path.count("/"),
            len("".join(whole.split())),
        )

    main = max(documents, key=rank)
    return [main] + [
        path
        for path in documents
        if path != main and _SUPPLEMENT_NAME.search(_stem(path)) and all(rank(path)[:4])
    ]


def _listed(files: PaperFiles) -> tuple[_Listed, ...]:
    """What arXiv's 00README says of each file. One that cannot be read says nothing."""
    with suppress(msgspec.DecodeError, Refusal, RecursionError):
        if "00README.json" in files.paths:
            return msgspec.json.decode(files.text("00README.json"), type=_Readme).sources
        if "00README.XXX" in files.paths:
            lines = (line.split() for line in files.text("00README.XXX").splitlines())
            return tuple(_Listed(" ".join(words[:-1]), words[-1]) for words in lines if words)
    return ()


def _sources(files: PaperFiles, ignored: set[str]) -> dict[str, str]:
    sources = {}
    refusal = None
    for path in files.paths:
        hidden = posixpath.basename(path).startswith(".")
        if path.lower().endswith(_TEX_SUFFIXES) and path not in ignored and not hidden:
            try:
                sources[path] = files.source(path)
            except Refusal as error:
                refusal = error
    if refusal and not sources:
        raise refusal
    return sources


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0].lower()


def _is_part(text: str) -> bool:
    match = _CLASS.search(text)
    return match is not None and match[1].strip() in _PART_CLASSES


def _reached(start: str, sources: dict[str, str]) -> set[str]:
    """The file and those that it plainly inputs, however indirectly."""
    reached, waiting = {start}, [start]
    while waiting:
        for name in _INPUT.findall(sources[waiting.pop()]):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(start), name))
            for found in (path + ".tex", path):
                if found in sources and found not in reached:
                    reached.add(found)
                    waiting.append(found)
    return reached
