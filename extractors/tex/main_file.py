"""Which of a paper's files TeX is run on."""

import posixpath
import re
from contextlib import suppress

import msgspec

from extractors.tex.files import PaperFiles, declared_codec
from storage.records.failures import Cause, Problem, Refusal

_TEX_SUFFIXES = (".tex", ".ltx", ".latex")
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^\]]{0,2000}\])?\s*\{([^{}]*)\}")
_BEGIN = re.compile(r"\\begin\s*\{document\}")
_INPUT = re.compile(r"\\(?:input|include|subfile|includestandalone)\b\s*\{?\s*([^\s{}\\]+)")
_PART_CLASSES = {"standalone", "subfiles", "beamer", "letter"}
_SIDE_NAME = re.compile(
    r"rebuttal|response|reply|(?<!re|is)cover(?!age)|letter|diff(?!us|er|ra|ic)|redline|changes|(?<![a-z])old"
)
_TEMPLATE_NAME = re.compile(r"template|sample|example")
_TEMPLATE_TALK = re.compile(r"template|\\LaTeX|\\lipsum|\byour\b", re.IGNORECASE)
_SUPPLEMENT_NAME = re.compile(r"supp|appendi|(?<![a-z])s[im](?![a-z])")
_NO_PAPER = re.compile(
    r"\\(?:icml)?title\s*\{[^{}]{0,80}"
    r"(?:formatting instructions|author guidelines|bare demo|instructions for)"
    r"|lorem ipsum dolor|\\providecommand\{\\DIFadd\}",
    re.IGNORECASE,
)
"""A template, or what latexdiff made of two versions."""


class _Listed(msgspec.Struct, frozen=True):
    filename: str
    usage: str | None = None


class _Readme(msgspec.Struct, frozen=True):
    sources: tuple[_Listed, ...] = ()


class TopLevel(msgspec.Struct, frozen=True):
    paths: tuple[str, ...]
    """The main file, then the supplements that are documents of their own."""
    problems: tuple[Problem, ...] = ()


def top_level_files(files: PaperFiles) -> TopLevel:
    named, ignored, problems = [], set(), []
    try:
        for entry in _listed(files):
            usage = (entry.usage or "").strip().lower()
            if usage.startswith("toplevel"):
                named.append(files.find([entry.filename.strip()], [""]))
            elif usage == "ignore":
                ignored.add(entry.filename)
    except Refusal as refusal:
        problems.append(Problem(refusal.problem.cause, f"00README: {refusal}"))
    return TopLevel(tuple(dict.fromkeys(named or _likeliest(files, ignored))), tuple(problems))


def _listed(files: PaperFiles) -> tuple[_Listed, ...]:
    """What arXiv's 00README says of each file."""
    if "00README.json" in files.paths:
        try:
            return msgspec.json.decode(files.text("00README.json"), type=_Readme).sources
        except (msgspec.DecodeError, RecursionError) as error:
            raise Refusal(Cause.TEX_ERROR, str(error)) from error
    if "00README.XXX" in files.paths:
        lines = (line.split() for line in files.text("00README.XXX").splitlines())
        return tuple(_Listed(" ".join(words[:-1]), words[-1]) for words in lines if words)
    return ()


def _likeliest(files: PaperFiles, ignored: set[str]) -> list[str]:
    sources, refusal = _sources(files, ignored)
    documents = [path for path, text in sources.items() if _CLASS.search(text) or _BEGIN.search(text)]
    if not documents:
        raise refusal or Refusal(Cause.NO_MAIN_FILE, "no TeX file has \\documentclass or \\begin{document}")
    documents += _wrappers(sources, set(documents))
    if len(documents) == 1:
        return documents
    reach = {path: _reached(path, sources) for path in documents}
    wholes = {path: "".join(sources[part] for part in sorted(reach[path])) for path in documents}
    aside = {path for path in documents if _is_named(path, _SIDE_NAME) or _is_template(path, wholes[path])}
    papers = [path for path in documents if path not in aside and not _is_named(path, _SUPPLEMENT_NAME)]
    included = {part for path in papers for part in reach[path] - {path}}

    def rank(path: str) -> tuple[bool | int, ...]:
        whole = wholes[path]
        return (
            _is_whole(path, sources),
            _BEGIN.search(whole) is not None and not _is_part(sources[path]),
            path not in included,
            not _NO_PAPER.search(sources[path]),
            path not in aside,
            not _is_named(path, _SUPPLEMENT_NAME),
            posixpath.splitext(path)[0] + ".bbl" in files.paths,
            -path.count("/"),
            _stem(path) == "main",
            len("".join(whole.split())),
        )

    main = max(documents, key=rank)
    return [main] + [
        path
        for path in documents
        if main not in reach[path] and _is_named(path, _SUPPLEMENT_NAME) and all(rank(path)[:5])
    ]


def _sources(files: PaperFiles, ignored: set[str]) -> tuple[dict[str, str], Refusal | None]:
    """The TeX files that can be read, and why the last of the others cannot."""
    sources = {}
    refusal = None
    for path in files.paths:
        hidden = posixpath.basename(path).startswith(".")
        if path.lower().endswith(_TEX_SUFFIXES) and path not in ignored and not hidden:
            try:
                sources[path] = files.source(path)
            except Refusal as error:
                refusal = error
    return sources, refusal


def _wrappers(sources: dict[str, str], documents: set[str]) -> list[str]:
    """Files that nothing inputs, and that get their class or their body from files which they input."""
    inputs = {_stem(name) for text in sources.values() for name in _INPUT.findall(text)}
    roots = (path for path in sources if path not in documents and _stem(path) not in inputs)
    return [path for path in roots if _reached(path, sources) & documents and _is_whole(path, sources)]


def _is_whole(path: str, sources: dict[str, str]) -> bool:
    parts = [sources[part] for part in _reached(path, sources) if not _is_part(sources[part])]
    return not _is_part(sources[path]) and any(map(_CLASS.search, parts)) and any(map(_BEGIN.search, parts))


def document_codec(files: PaperFiles, path: str) -> str | None:
    """The encoding that a document's preamble declares, itself or in a file that it inputs."""
    preamble = _BEGIN.split(files.source(path), maxsplit=1)[0]
    parts = [preamble]
    for name in _INPUT.findall(preamble):
        with suppress(Refusal):  # The scan meets the file again, and reports it.
            parts.append(files.source(files.find([f"{name}.tex", name], [posixpath.dirname(path)])))
    return next(filter(None, map(declared_codec, parts)), None)


def _is_template(path: str, text: str) -> bool:
    """Authors often write in the template's own file. It then cites works, and no longer says how to use it."""
    body = _BEGIN.split(text, maxsplit=1)[-1]
    return _is_named(path, _TEMPLATE_NAME) and ("\\cite" not in text or bool(_TEMPLATE_TALK.search(body)))


def _is_named(path: str, pattern: re.Pattern[str]) -> bool:
    return pattern.search(_stem(path)) is not None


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
