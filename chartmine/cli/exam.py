"""`chartmine exam`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from chartmine.cli.advice import Advising, next_line
from chartmine.cli.options import json_option, lake_for, lake_option, split_option
from chartmine.errors import UsageError
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from chartmine.evaluation.exams import Exam

_COUNT = click.IntRange(min=0)


def _summary(exam: Exam, packet: str) -> dict[str, Any]:
    return {
        "name": exam.name,
        "version": exam.version,
        "seed": exam.blueprint.seed,
        "questions": len(exam.items),
        **{str(form): count for form, count in exam.blueprint.counts.items()},
        "points": sum(item.points for item in exam.items),
        "figures": len({row.figure_id for row in exam.rows}),
        "papers": len({row.paper_id for row in exam.rows}),
        "packet_id": exam.packet.packet_id,
        "packet": packet,
    }


def _line(summary: dict[str, Any]) -> str:
    return (
        "{name}: {choice} choice, {true_false} true/false and {open} open questions of {version}, for "
        "{points} points (figures {figures}, papers {papers}, seed {seed})"
    ).format(**summary)


@click.command(cls=Advising)
@click.argument("version", required=False)
@lake_option
@click.option("--name", help="Default: the version's, with the seed, as in v1-exam0.")
@click.option("--seed", type=int, help="The same seed and version give the same bytes. Default: 0.")
@click.option("--choice", type=_COUNT, default=40, help="Choice questions, at 1 point. Default: 40.")
@click.option("--true-false", type=_COUNT, default=40, help="True/false ones, at 1 point. Default: 40.")
@click.option("--open", type=_COUNT, default=4, help="Open ones, at 5 points. Default: 4.")
@click.option(
    "--kind", type=click.Choice(["data_chart", "flowchart", "both"]), default="both", help="Default: both."
)
@split_option
@click.option("--allow-related", is_flag=True, help="Also questions that could give each other away.")
@click.option("--out", metavar="DIR", help="Also write the packet, which has no keys, to this new folder.")
@click.option("--list", "listing", is_flag=True, help="List the lake's exams, and verify their packets.")
@json_option
def exam(
    version: str | None,
    lake: str | None,
    name: str | None,
    seed: int | None,
    kind: str,
    out: str | None,
    listing: bool,
    as_json: bool,
    **drawn: Any,
) -> None:
    """Draw an exam from a VERSION, which is a name in the lake or a folder.

    The packet to hand out has the images, prompts and hashes. The keys stay in the lake.
    """
    from chartmine.evaluation.exams import Blueprint, exams, packet_files
    from chartmine.evaluation.exams.making import check_folder, hand_out, make_exam
    from chartmine.evaluation.running.questions import keyed_version

    if listing == (version is not None):
        raise UsageError("name a version from `chartmine export`, or pass --list alone")
    settings = load_settings(lake=lake, seed=seed)
    place = lake_for(version, settings).location
    if version is None:
        found = exams(place)
        summaries = [_summary(one, place.join(one.folder)) for one in found]
        click.echo(
            msgspec.json.encode(summaries) if as_json else "\n".join(map(_line, summaries)) or "No exams."
        )
        for one in found:
            packet_files(place, one)
        return
    folder = Path(out).expanduser() if out else None
    if folder:
        check_folder(folder)
    blueprint = Blueprint(seed=settings.seed, kind=None if kind == "both" else kind, **drawn)
    source = keyed_version(place, version, blueprint.split)
    made = make_exam(place, source, blueprint, name)
    if folder:
        hand_out(place, made, folder)
    summary = _summary(made, str(folder or place.join(made.folder)))
    if as_json:
        click.echo(msgspec.json.encode(summary))
    else:
        click.echo(f"Exam {_line(summary)}\nThe packet, which has no keys: {summary['packet']}")
        click.echo(next_line("eval", made.name, "--model", "PROVIDER/NAME"))
    if source.manifest.unlicensed:
        click.echo("Its version has figures with no licence to be passed on.", err=True)
