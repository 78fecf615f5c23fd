"""`chartmine literacy`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import msgspec

from chartmine.cli.asking import conclude, models_named
from chartmine.cli.literacy_report import report
from chartmine.cli.options import (
    MOST_REPEATS,
    estimate_option,
    json_option,
    lake_option,
    models_option,
    spending_options,
    split_names,
)
from chartmine.cli.progress import answer_bar
from chartmine.errors import UsageError
from chartmine.settings import load_settings

_NUMBERS = ("1", "2", "3", "4", "5")
_seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="Each seed is another test. Default: 0."
)


@click.command("run")
@lake_option
@_seed_option
@models_option
@click.option(
    "--experiment",
    "numbers",
    multiple=True,
    callback=split_names,
    metavar="N",
    help="Such as 1,2. Default: all.",
)
@click.option(
    "--repeats",
    type=click.IntRange(1, MOST_REPEATS),
    default=1,
    metavar="N",
    help="Passes through each item's orders of options. Default: 1.",
)
@spending_options
@estimate_option
@json_option
def run(
    lake: str | None,
    seed: int | None,
    models: Sequence[str],
    numbers: Sequence[str],
    repeats: int,
    dry_run: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Have models take the test, which is added first if need be. Stored answers are not asked again.

    \b
    Experiments:
      1  the chart and the options
      2  the options alone
      3  the chart alone
      4  neither
      5  1 and 2 again, on 40 items without real-world names
    """
    from chartmine.evaluation.running.job import Order
    from chartmine.literacy.running import run_experiments
    from chartmine.literacy.storing import add_test
    from storage.lake import Lake

    if unknown := [number for number in numbers if number not in _NUMBERS]:
        raise UsageError(f"no experiment {unknown[0]!r}: they are numbered from 1 to 5")
    settings, seed = load_settings(lake=lake, **flags), seed or 0
    order = Order(models=models_named(models, settings), repeats=repeats, dry_run=dry_run)
    opened = Lake(settings.lake, create=True)
    add_test(opened, seed)
    outcome = run_experiments(opened, seed, [*map(int, numbers or _NUMBERS)], order, settings, answer_bar)

    def summary(begun: list[str]) -> None:
        if as_json:
            click.echo(msgspec.json.encode(outcome))
            return
        for one in outcome.progress:
            click.echo(f"{one.evaluation.name}: {one.answered:,} of {one.evaluation.expected:,} answers")
        if begun:
            click.echo("`chartmine literacy report` analyses them.", err=True)

    conclude(outcome, summary, as_json=as_json)


@click.group(commands=[run, report], invoke_without_command=True)
@lake_option
@_seed_option
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Also write the charts and items, without keys.",
)
@json_option
@click.pass_context
def literacy(
    context: click.Context, lake: str | None, seed: int | None, out: Path | None, as_json: bool
) -> None:
    """Add a chart-literacy test to the lake: 12 charts of random data and 53 items. It needs no model."""
    if context.invoked_subcommand:
        if (lake, seed, out, as_json) != (None, None, None, False):
            raise UsageError(f"put the flags after `{context.invoked_subcommand}`")
        return
    from chartmine.evaluation.exams import open_exam
    from chartmine.evaluation.exams.making import check_folder, hand_out
    from chartmine.literacy.experiments import exam_name
    from chartmine.literacy.storing import add_test
    from storage.lake import Lake

    if out:
        check_folder(out)
    opened, seed = Lake(load_settings(lake=lake).lake, create=True), seed or 0
    added = add_test(opened, seed)
    exam, nameless = (open_exam(opened.location, exam_name(seed, anonymous=one)) for one in (False, True))
    if out:
        hand_out(opened.location, exam, out)
    figures = len({row.figure_id for row in exam.rows})
    if as_json:
        counts = {"figures": figures, "questions": len(exam.rows), "anonymous_questions": len(nameless.rows)}
        click.echo(msgspec.json.encode({"paper_id": exam.name, "seed": seed, "added": added, **counts}))
        return
    click.echo(
        f"{'Added' if added else 'The lake already has'} {exam.name}: {figures} charts and {len(exam.rows)} items, "
        f"{len(nameless.rows)} of them also without real-world names."
    )
    click.echo(f"`chartmine literacy run --seed {seed} --model PROVIDER/NAME` has a model take it.", err=True)
