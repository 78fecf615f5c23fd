"""From a paper's folder to its outline."""

import posixpath
from contextlib import suppress
from functools import cache
from pathlib import Path

from extractors.outline import Outline, Preamble
from extractors.tex.authors import author_names
from extractors.tex.commands import BUILTINS
from extractors.tex.figures import found_figures
from extractors.tex.files import PaperFiles
from extractors.tex.limits import Budget, Exhausted, OverLimit
from extractors.tex.machine import Finished, Machine
from extractors.tex.macros import Macro
from extractors.tex.main_file import document_codec, top_level_files
from extractors.tex.nodes import Box, flat_text
from extractors.tex.references import References
from extractors.tex.scope import Meaning
from storage.records.failures import Cause, Problem


def scan_paper(root: Path) -> Outline:
    """The figures of the unpacked paper in `root`. Raises `Refusal` if it has no main file."""
    files = PaperFiles(root)
    top_level = top_level_files(files)
    main, *supplements = top_level.paths
    budget = Budget()
    machines = [_run(files, main, budget)]
    title, authors = (_stored(machines[0], main, name) for name in ("cm@title", "cm@authors"))
    machines += [_run(files, path, budget) for path in supplements if path not in machines[0].read_files]
    figures = found_figures(machines)
    claimed = {problem for figure in figures for problem in figure.problems}
    problems = (problem for machine in machines for problem in machine.problems if problem not in claimed)
    return Outline(
        main_file=main,
        title=References(machines[0].labels, [], range(0)).text(flat_text(title.nodes)) or None,
        authors=author_names(authors),
        figures=figures,
        preamble=Preamble(machines[0].preamble or "", machines[0].folder),
        problems=tuple(dict.fromkeys((*top_level.problems, *problems))),
    )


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
    files.codec = None
    files.codec = document_codec(files, path)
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


def _stored(machine: Machine, path: str, name: str) -> Box:
    """The title or the authors, which may use macros that were defined after them."""
    try:
        with suppress(Finished):
            return machine.typeset(machine.scope.body(name))
    except (OverLimit, Exhausted) as error:
        machine.problems[Problem(Cause.OVER_LIMIT, f"{path}: {error}")] = None
    return Box()
