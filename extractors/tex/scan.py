"""From a paper's folder to its outline."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from extractors.outline import Break, FoundFigure, Outline, Preamble
from extractors.tex.authors import author_names
from extractors.tex.commands import BUILTINS
from extractors.tex.files import PaperFiles
from extractors.tex.layout import figure_body
from extractors.tex.limits import Budget, Exhausted, OverLimit
from extractors.tex.machine import Finished, Machine
from extractors.tex.macros import Macro
from extractors.tex.main_file import top_level_files
from extractors.tex.nodes import Box, Caption, Node, Target, flat_text, leaves
from extractors.tex.ownership import Captioned, captioned_figures
from extractors.tex.references import References
from extractors.tex.scope import Meaning
from extractors.tex.source import PAR
from storage.records.failures import Cause, Problem


def scan_paper(root: Path) -> Outline:
    """The figures of the unpacked paper in `root`. Raises `Refusal` if it has no main file."""
    files = PaperFiles(root)
    main, *supplements = top_level_files(files)
    machine = _run(files, main, Budget())
    outline = _outline(machine, main)
    for path in supplements:
        if path not in machine.read_files:
            extra = _outline(_run(files, path, machine.budget), path)
            outline = replace(
                outline, figures=outline.figures + extra.figures, problems=outline.problems + extra.problems
            )
    return outline


@cache
def _prelude() -> tuple[dict[str, Meaning], frozenset[str]]:
    """The meanings that every paper starts with, and the names among them that are structural."""
    files = PaperFiles(Path(__file__).parent / "prelude")
    machine = Machine(files, BUILTINS, frozenset(), Budget())
    machine.run(files.source("structure.tex"))
    firm = frozenset(machine.scope.meanings)
    machine.run(files.source("defaults.tex"))
    machine.run(files.source("layout.tex"))
    return machine.scope.meanings, firm


def _run(files: PaperFiles, path: str, budget: Budget) -> Machine:
    text = files.source(path)
    machine = Machine(files, *_prelude(), budget)
    machine.folder, name = posixpath.split(path)
    machine.scope.assign("jobname", Macro(posixpath.splitext(name)[0]))
    try:
        with suppress(Finished):
            machine.run_file(path, text)
    except Exhausted as error:
        machine.problems[Problem(Cause.OVER_LIMIT, f"{path}: {error}")] = None
    machine.scope.close_to(0)
    return machine


def _outline(machine: Machine, path: str) -> Outline:
    captioned = captioned_figures(machine.page, machine.scope.value("columnwidth"))
    for each in captioned:
        for panel in _panels(each):
            panel.parent = each.caption.target
    references = References(machine.labels, [each.caption.target for each in captioned])
    contexts: list[dict[str, None]] = [{} for _ in captioned]
    for paragraph in "".join(_running_text(machine.page.nodes)).split(PAR):
        if cited := references.cited(paragraph):
            text = references.text(paragraph)
            for position in cited:
                contexts[position][text] = None
    figures = tuple(
        _figure(each, tuple(context), references) for each, context in zip(captioned, contexts, strict=True)
    )
    claimed = {problem for figure in figures for problem in figure.problems}
    problems = tuple(problem for problem in machine.problems if problem not in claimed)
    return Outline(
        main_file=path,
        title=references.text(flat_text(_stored(machine, "cm@title").nodes)) or None,
        authors=author_names(_stored(machine, "cm@authors")),
        figures=figures,
        preamble=Preamble(machine.preamble or "", machine.folder),
        problems=problems,
    )


def _stored(machine: Machine, name: str) -> Box:
    """The title or the authors, which may use macros that were defined after them."""
    with suppress(OverLimit, Exhausted, Finished):
        return machine.typeset(machine.scope.body(name))
    return Box()


def _panels(figure: Captioned) -> list[Target]:
    captions = (node for node in leaves(figure.body.nodes) if isinstance(node, Caption))
    return [caption.target for caption in captions if caption.target.kind == "subfigure"]


def _running_text(nodes: list[Node]) -> Iterator[str]:
    """The document's text without its floats and tables."""
    for node in nodes:
        if isinstance(node, str):
            yield node
        elif isinstance(node, Box) and node.kind == "plain":
            yield from _running_text(node.nodes)
        elif isinstance(node, Break):
            yield " "


def _figure(figure: Captioned, context: tuple[str, ...], references: References) -> FoundFigure:
    target, caption = figure.caption.target, figure.caption.text or Box()
    labels = (label for each in (target, *_panels(figure)) for label in each.labels)
    return FoundFigure(
        number=references.text(target.number),
        labels=tuple(dict.fromkeys(labels)),
        caption=references.text(flat_text(caption.nodes)),
        context=context,
        body=figure_body(figure.body, references),
        problems=tuple(
            dict.fromkeys(node for node in leaves(figure.body.nodes) if isinstance(node, Problem))
        ),
    )
