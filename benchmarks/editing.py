"""Tries every kind of edit on a lake's figures: `python -m benchmarks.editing LAKE`."""

import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import get_args

import click
from msgspec import Struct
from PIL import Image

from extractors.editing import Edited, Editor, candidate_edits
from extractors.pdf import open_page
from storage.lake import Lake
from storage.records.figures import Graphic, GraphicReading
from storage.records.geometry import PageView
from storage.records.reading import Reading
from storage.records.variants import Edit, EditKind

Sources = list[tuple[bytes, PageView]]
KINDS = get_args(EditKind)
SIDE = 800
"""Pixels along the longer side of a saved picture."""


class Trial(Struct, frozen=True):
    """The edits of one kind on one figure, until one is verified."""

    cause: str | None
    """Why the first was declined, if all were."""
    seconds: list[float]


def figures(lake: Lake) -> Iterator[tuple[str, Sources, list[Reading]]]:
    with lake.snapshot(Graphic, GraphicReading) as snapshot:
        readings = {row.graphic_id: row.reading for row in snapshot.rows(GraphicReading, "won.readings")}
        graphics = [
            graphic for graphic in snapshot.rows(Graphic, "won.graphics") if graphic.graphic_id in readings
        ]
    graphics.sort(key=lambda graphic: (graphic.paper_id, graphic.figure_id, graphic.position))
    for figure_id, group in groupby(graphics, lambda graphic: graphic.figure_id):
        found = [(g.graphic_id, g.vector_path, g.view) for g in group if g.vector_path and g.view]
        sources = [(lake.blobs.get(path), view) for _, path, view in found]
        yield figure_id, sources, [readings[graphic_id] for graphic_id, _, _ in found]


def picture(pdf: bytes, view: PageView) -> Image.Image:
    with open_page(pdf, view) as page:
        image: Image.Image = page.render(scale=SIDE / max(page.get_size())).to_pil().convert("RGB")
        return image


def save_pair(sources: Sources, edited: Edited, path: Path) -> None:
    """The first graphic that changed, with the original on the left."""
    (pdf, view), new = next(pair for pair in zip(sources, edited.pdfs, strict=True) if pair[1])
    halves = [picture(one, view) for one in (pdf, new) if one]
    pair = Image.new("RGB", (2 * halves[0].width, halves[0].height))
    for number, half in enumerate(halves):
        pair.paste(half, (number * half.width, 0))
    path.parent.mkdir(parents=True, exist_ok=True)
    pair.save(path)


def attempt(editor: Editor, edits: Sequence[Edit]) -> tuple[Trial, Edited | None]:
    causes, seconds = [], []
    for edit in edits:
        start = time.process_time()
        result = editor.apply(edit)
        seconds.append(time.process_time() - start)
        if isinstance(result, Edited):
            return Trial(None, seconds), result
        causes.append(result.cause)
    return Trial(causes[0], seconds), None


def report(trials: dict[str, list[Trial]]) -> None:
    for kind, found in trials.items():
        kept = sum(trial.cause is None for trial in found)
        median = statistics.median(second for trial in found for second in trial.seconds)
        click.echo(
            f"{kind}: {kept} of {len(found)} figures ({kept / len(found):.0%}), median {median:.2f} s a try"
        )
        for cause, count in Counter(trial.cause for trial in found if trial.cause).most_common():
            click.echo(f"{count:5} {cause}")


@click.command()
@click.argument("lake")
@click.option("--kind", "kinds", type=click.Choice(KINDS), multiple=True, default=KINDS)
@click.option("--tries", default=8, help="Candidates of each kind for a figure.")
@click.option("--pairs", type=click.Path(file_okay=False, path_type=Path), help="Save each pair here.")
def main(lake: str, kinds: Sequence[str], tries: int, pairs: Path | None) -> None:
    """A figure counts for a kind if its readings give a candidate of that kind."""
    trials: dict[str, list[Trial]] = defaultdict(list)
    for figure_id, sources, readings in figures(Lake(lake)):
        edits = [edit for edit in candidate_edits(readings, figure_id) if edit.kind in kinds]
        if not edits:
            continue
        editor = Editor(sources)
        for kind, group in groupby(edits, lambda edit: edit.kind):
            trial, edited = attempt(editor, list(group)[:tries])
            trials[kind].append(trial)
            if kind == "legend_swap" and any(reading.status == "read" for reading in readings):
                trials[f"{kind}, with a graphic that is fully read"].append(trial)
            if pairs and edited:
                save_pair(sources, edited, pairs / kind / f"{figure_id}.png")
    report(trials)


if __name__ == "__main__":
    main()
