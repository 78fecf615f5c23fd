"""The extract stage: a source to its paper, figures and graphics."""

import hashlib
import tempfile
from pathlib import Path

import msgspec

from chartmine.pipeline.job import Job, Outcome, Source, SourceGone, Tools
from extractors.identity import figure_ids
from extractors.outline import FoundFigure, Outline, Preamble, pictures_of
from extractors.render import render_figure
from extractors.sources import unpack
from extractors.tex import scan_paper
from storage.files import Blobs
from storage.records.failures import Cause, Problem, Refusal
from storage.records.figures import Figure, Graphic, Paper
from storage.records.ids import content_id

# Each graphic that crashes or hangs costs a worker and up to the time limit, so a figure gets only so many.
_MAX_LOST_GRAPHICS = 3


class _Scan(msgspec.Struct, frozen=True):
    outline: Outline
    figure_ids: list[str]
    problems: tuple[Problem, ...]


class _Task(msgspec.Struct, frozen=True):
    """One figure, with its rows as they are before anything is rendered."""

    found: FoundFigure
    figure: Figure
    graphics: tuple[Graphic, ...]
    preamble: Preamble
    folder: Path

    @property
    def heartbeat(self) -> Path:
        """Holds the index of the graphic being rendered, which outlives a crash."""
        return self.folder / f"{self.figure.position}.rendering"


def _scan(source: Path, root: Path, paper_id: str) -> _Scan:
    left_out = unpack(source, root)
    outline = scan_paper(root)
    return _Scan(outline, figure_ids(paper_id, outline.figures, root), (*left_out, *outline.problems))


def _task(job: Job, scan: _Scan, index: int, folder: Path) -> _Task:
    found, figure_id, paper_id = scan.outline.figures[index], scan.figure_ids[index], job.source.paper_id
    figure = Figure(
        figure_id,
        paper_id,
        index + 1,
        found.number,
        found.labels,
        found.files,
        found.caption,
        found.context,
        None,
    )
    graphics = tuple(
        Graphic(
            graphic_id=content_id(figure_id, position),
            figure_id=figure_id,
            paper_id=paper_id,
            position=position,
            file=next((picture.file for picture in pictures_of(placed.item)), None),
            subcaption=placed.subcaption,
        )
        for position, placed in enumerate(found.graphics, 1)
    )
    return _Task(found, figure, graphics, scan.outline.preamble, folder)


def _render(job: Job, task: _Task, skip: frozenset[int], blobs: Blobs) -> Outcome:
    def announce(index: int) -> None:
        task.heartbeat.write_text(str(index))

    rendered = render_figure(
        task.found,
        task.folder / "paper",
        task.preamble,
        scratch=task.folder / "scratch",
        skip=skip,
        on_start=announce,
    )
    graphics = [
        msgspec.structs.replace(
            graphic,
            box=drawn.box,
            image_path=blobs.put(drawn.image.data, drawn.image.suffix),
            vector_path=blobs.put(drawn.pdf, ".pdf") if drawn.pdf else None,
            view=drawn.view,
            overlaid=drawn.overlaid,
            phash=drawn.phash,
        )
        if drawn
        else graphic
        for graphic, drawn in zip(task.graphics, rendered.graphics, strict=True)
    ]
    image_path = blobs.put(rendered.image.data, rendered.image.suffix) if rendered.image else None
    failures = [job.failure(problem, task.figure.figure_id) for problem in rendered.problems]
    figure = msgspec.structs.replace(task.figure, image_path=image_path)
    return Outcome((figure, *graphics, *failures), waiting_for=rendered.missing_programs)


def _figure(job: Job, task: _Task, tools: Tools) -> Outcome:
    """Render a figure, leaving out each graphic that takes its worker down."""
    figure_id = task.figure.figure_id
    failures = [job.failure(problem, figure_id) for problem in task.found.problems]
    if not task.graphics and not failures:
        failures.append(
            job.failure(Problem(Cause.NO_GRAPHIC, "the figure is text, code or a table"), figure_id)
        )
    outcome = Outcome((task.figure, *task.graphics))
    lost: frozenset[int] = frozenset()
    while len(lost) < min(len(task.graphics), _MAX_LOST_GRAPHICS):
        task.heartbeat.write_text("")
        try:
            outcome = tools.workers.call(_render, job, task, lost, tools.blobs, heartbeat=task.heartbeat)
            break
        except Refusal as refusal:
            culprit = task.heartbeat.read_text()
            name = task.graphics[int(culprit)].file or "an inline drawing" if culprit else "the figure"
            failures.append(job.failure(refusal.problem, figure_id, about=f"rendering {name}"))
            if not culprit or int(culprit) in lost:
                break
            lost |= {int(culprit)}
    return Outcome.join([outcome, Outcome(tuple(failures))])


def _local(source: Source, blobs: Blobs, folder: Path) -> Path:
    """A source in the lake is copied, so that pruning cannot take it away midway."""
    if not source.in_lake:
        return Path(source.path)
    try:
        data = blobs.get(source.path)
    except FileNotFoundError as error:
        raise SourceGone from error
    if hashlib.sha256(data).hexdigest() != source.sha256:
        # Damaged, as by a power cut. Once it is gone it is fetched again like a pruned one.
        blobs.location.delete(source.path)
        raise SourceGone
    (folder / "source").write_bytes(data)
    return folder / "source"


def run(job: Job, tools: Tools) -> Outcome:
    source = job.source
    paper = Paper(source.paper_id, source.sha256, source.version)
    with tempfile.TemporaryDirectory(prefix="chartmine-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        (folder / "scratch").mkdir()
        path = _local(source, tools.blobs, folder)
        try:
            scan = tools.workers.call(_scan, path, folder / "paper", source.paper_id)
        except Refusal as refusal:
            return Outcome((paper, job.failure(refusal.problem)), failed=True)
        tasks = [_task(job, scan, index, folder) for index in range(len(scan.figure_ids))]
        figures = tools.workers.map(lambda task: _figure(job, task, tools), tasks)
    outline = scan.outline
    paper = msgspec.structs.replace(
        paper, title=outline.title, authors=outline.authors, main_file=outline.main_file
    )
    return Outcome.join([Outcome((paper, *map(job.failure, scan.problems))), *figures])
