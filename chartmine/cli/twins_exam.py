"""`chartmine twins exam`."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import Any

import click

from chartmine.cli.advice import Advising, command_line, next_line
from chartmine.cli.options import json_option, lake_for, lake_option, split_names, split_option
from chartmine.settings import load_settings


@click.command(cls=Advising)
@click.argument("version")
@lake_option
@click.option("--pairs", "count", type=click.IntRange(1), metavar="N", help="Draw this many. Default: all.")
@click.option(
    "--edit", "edits", multiple=True, callback=split_names, metavar="NAME", help="Only these edits."
)
@click.option(
    "--effect",
    "effects",
    multiple=True,
    type=click.Choice(["changes", "keeps", "unanswerable"]),
    help="Only pairs in which the edit does this to the answer. Can be repeated.",
)
@split_option
@click.option("--seed", type=int, help="The same seed and version give the same pairs. Default: 0.")
@click.option("--name", help="Default: the version's, with the number of pairs.")
@click.option("--out", metavar="DIR", help="Also write the packet, which has no keys, to this new folder.")
@json_option
def exam(
    version: str, lake: str | None, seed: int | None, out: str | None, as_json: bool, **drawn: Any
) -> None:
    """Make an exam of a VERSION's complete pairs, or of a sample that is spread over edits and papers."""
    from chartmine.evaluation.exams.making import check_folder, hand_out
    from chartmine.evaluation.running.questions import keyed_version
    from chartmine.twins.pairs.exam import exam_of_pairs

    settings, folder = load_settings(lake=lake, seed=seed), Path(out).expanduser() if out else None
    if folder:
        check_folder(folder)
    place = lake_for(version, settings).location
    made, pairs = exam_of_pairs(
        place, keyed_version(place, version, drawn["split"]), seed=settings.seed, **drawn
    )
    if folder:
        hand_out(place, made, folder)
    edits, papers = Counter(sorted(one.edit for one in pairs)), len({row.paper_id for row in made.rows})
    if as_json:
        counts = {"pairs": len(pairs), "questions": len(made.rows), "papers": papers, "edits": edits}
        click.echo(
            json.dumps({"name": made.name, **counts, "packet": str(folder or place.join(made.folder))})
        )
        return
    click.echo(
        f"Exam {made.name}: pairs {len(pairs):,}, questions {len(made.rows):,}, papers {papers:,} "
        f"({', '.join(f'{edit} {count:,}' for edit, count in edits.items())})\n"
        f"{next_line('eval', made.name, '--model', 'PROVIDER/NAME')}\n"
        f"Then: {command_line('twins', 'report', made.name)}"
    )
