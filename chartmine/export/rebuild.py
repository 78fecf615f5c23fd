"""Filling a references-only version with its figures, from arXiv."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath

from msgspec import structs

from chartmine.crawl import gather
from chartmine.crawl.ids import parse_id
from chartmine.export.draft import check_free, drafting, target_of
from chartmine.export.folder import Watch, unwatched, write_folder
from chartmine.export.job import Exported
from chartmine.export.plan import FileFormat, check_formats
from chartmine.pipeline import main_job
from chartmine.pipeline.stages import stages_until
from chartmine.settings import Settings
from storage.lake import Lake
from storage.records.figures import Figure, Graphic
from storage.records.splits import Split
from storage.versions import Picture, Row, TableRow, Version, VersionError
from storage.versions.manifest import Count
from storage.versions.reader import with_images
from storage.versions.verify import folder_faults

# The figures of this many rows are looked up at once.
_BATCH_ROWS = 20_000


def _extract(version: Version, settings: Settings) -> None:
    names = set()
    for batch in version.batches(["paper_id", "paper_version"]):
        names |= {f"arXiv:{row['paper_id']}v{row['paper_version']}" for row in batch.to_pylist()}
    if strange := sorted(name for name in names if not parse_id(name)):
        raise VersionError(f"{version.folder} names a paper that arXiv cannot have: {strange[0]!r}")
    stages = stages_until("extract")
    main_job.run([], stages, settings, crawled=gather(sorted(names), stages, settings).crawled)


def _filled(row: Row, figure: Figure | None, graphics: dict[str, Graphic]) -> Row | None:
    graphic = graphics.get(row.graphic_id) if isinstance(row, TableRow) else None
    shown = graphic if isinstance(row, TableRow) else figure
    if not (figure and shown and shown.image_path):
        return None
    picture = Picture(None, PurePosixPath(shown.image_path).name)
    row = structs.replace(row, image=picture, caption=figure.caption, context=figure.context)
    return structs.replace(row, subcaption=graphic.subcaption) if graphic else row


def _filled_rows(version: Version, lake: Lake) -> Iterator[Row]:
    """A figure's id hashes its source, so a figure that is found is the one that was asked about."""
    rows = version.rows()
    with lake.snapshot(Figure, Graphic) as snapshot:
        while batch := list(islice(rows, _BATCH_ROWS)):
            papers = sorted({row.paper_id for row in batch})
            figures = {
                one.figure_id: one for some in snapshot.by_paper(Figure, papers).values() for one in some
            }
            graphics = {
                one.graphic_id: one for some in snapshot.by_paper(Graphic, papers).values() for one in some
            }
            yield from filter(None, (_filled(row, figures.get(row.figure_id), graphics) for row in batch))


def _survey(rows: Iterator[Row]) -> tuple[dict[Split, Count], int]:
    """The counts, and how many images differ in their bytes from those that the version was made with."""
    sizes, figures, papers, differing = Counter[Split](), defaultdict(set), defaultdict(set), set()
    for row in rows:
        sizes[row.split] += 1
        figures[row.split].add(row.figure_id)
        papers[row.split].add(row.paper_id)
        if row.image and not row.image.path.startswith(row.image_sha256):
            differing.add(row.image_sha256)
    return {split: Count(n, len(figures[split]), len(papers[split])) for split, n in sizes.items()}, len(
        differing
    )


def rebuild(
    references: Version,
    out: str,
    formats: tuple[FileFormat, ...],
    settings: Settings,
    watch: Watch = unwatched,
) -> Exported:
    """The papers stay in the lake, so a second try fetches only what the first did not get."""
    before, target = references.manifest, target_of(out)
    if not before.references_only:
        raise VersionError(f"version {before.name} has its images already")
    if fault := next(folder_faults(references), None):
        raise VersionError(f"version {before.name} is damaged: {fault}")
    check_formats(formats, before.content, references_only=False)
    check_free(target)
    _extract(references, settings)
    lake = Lake(settings.lake)
    splits, differing = _survey(_filled_rows(references, lake))
    manifest = structs.replace(before, references_only=False, splits=splits)
    if not manifest.rows:
        raise VersionError("no figure could be rebuilt: `chartmine status` says why")
    if lost := before.rows - manifest.rows:
        manifest = structs.replace(manifest, left_out=before.left_out | {"not_rebuilt": lost})
    with drafting(target) as draft:
        rows = with_images(_filled_rows(references, lake), lake.location)
        manifest = write_folder(
            rows, manifest, formats or before.settings.get("formats", ()), draft.folder, watch
        )
        draft.finish()
    note = (
        f"Images rendered to other bytes than `image_sha256` says, so that boxes may be off: {differing:,}."
    )
    return Exported(manifest, target, [note] if differing else [])
