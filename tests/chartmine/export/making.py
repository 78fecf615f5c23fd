"""Exports of made-up lakes."""

from pathlib import Path

import pyarrow.parquet as pq

from chartmine.export import job
from chartmine.export.plan import Plan
from storage.records.reviews import Edit
from storage.records.variants import Variant
from tests.command import invoke
from tests.made_up import attempt, png, question, review


def export(lake, name="v1", out=None, **plan):
    return job.export(lake, name, Plan(**{"include_unreviewed": True} | plan), out and str(out))


def shard_rows(folder):
    return [row for path in sorted(Path(folder, "data").iterdir()) for row in pq.read_table(path).to_pylist()]


def column(done, name):
    return sorted(row[name] for row in shard_rows(done.folder))


def files_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def command(*arguments, expect=0):
    return invoke(*arguments, expect=expect).output


def ask(lake, *questions, stage="more"):
    """Add questions on `p0-f0`, each given as its fields."""
    image = lake.blobs.put(png("p0-f0"), ".png")
    made = [question(**{"image_path": image} | fields) for fields in questions]
    lake.commit([attempt("p0", *made, stage=stage)])


def add_twin(lake, paper_id="p0"):
    figure_id, image = f"{paper_id}-f0", lake.blobs.put(png("twin"), ".png")
    variant = Variant(f"{paper_id}-v", figure_id, paper_id, "legend_swap", "changes", image)
    twin = question(
        f"{paper_id}-twin",
        figure_id,
        image_path=image,
        variant_id=variant.variant_id,
        family_id=f"{figure_id}-q0",
    )
    lake.commit([attempt(paper_id, variant, twin, stage="twins")])


def correct(lake, question_id, new_id, answer):
    child = question(
        new_id, image_path=lake.blobs.put(png("p0-f0"), ".png"), answer=answer, origin="reviewer"
    )
    lake.append([review(question_id, "edit", edit=Edit(question=child))])
