"""`chartmine train`."""

from __future__ import annotations

from typing import Any

import click
import msgspec

from chartmine.cli.options import json_option, lake_option, reviewed_lake
from chartmine.cli.progress import work_bar
from chartmine.settings import load_settings


@click.command()
@click.argument("version")
@lake_option
@click.option(
    "--name", help="For the training, whose adapters are in a folder of this name. Default: the version's."
)
@click.option("--out", metavar="DIR", help="Where that folder is. Default: `training` in the lake.")
@click.option(
    "--supervisor", metavar="PROVIDER/NAME", help="Checks labels beside the scorer. Default: the checker."
)
@click.option("--rounds", type=int, help="Rounds of labelling in all. Default: 5.")
@click.option(
    "--patience", type=int, help="Stop after this many rounds in a row that do not help. Default: 1."
)
@click.option("--figures", type=int, help="Figures to label in a round. Default: 1000.")
@click.option("--per-figure", type=int, help="Questions to write on each. Default: 10.")
@click.option(
    "--budget", type=float, metavar="DOLLARS", help="The most that this run may spend on the supervisor."
)
@click.option("--base", metavar="hf/NAME", help="Default: hf/HuggingFaceTB/SmolVLM-256M-Instruct.")
@click.option(
    "--exam", help="The held-out exam. Default: one from the validation split, else from the test split."
)
@click.option(
    "--seed-questions", type=int, help="Questions to begin with. Default: half, and at most 45,000."
)
@click.option("--scored-answers", type=int, help="The most that the scorer learns from. Default: 30,000.")
@click.option("--computed-only", is_flag=True, default=None, help="Begin with nothing but computed keys.")
@click.option("--image-size", type=int, metavar="PIXELS", help="On the longer side. Default: 512.")
@click.option("--learning-rate", type=float, help="LoRA's. The projector's is a tenth. Default: 0.0002.")
@click.option("--rank", type=int, help="LoRA's. Default: 16.")
@click.option("--batch-size", type=int, help="Examples in a step. Default: 8.")
@click.option("--seed", type=int, help="Default: 0.")
@json_option
def train(
    lake: str | None, name: str | None, out: str | None, budget: float | None, as_json: bool, **flags: Any
) -> None:
    """Fine-tune an annotator and a scorer on a version's train split, then label further figures in rounds.

    The same command carries on where it stopped. The options from --base on are fixed when a training begins.
    """
    from chartmine.cli.train_summary import summary
    from chartmine.training import job
    from chartmine.training.plan import Training, course_of

    settings = load_settings(lake=lake, budget=budget, checker=flags["supervisor"])
    course, opened = course_of(flags | {"supervisor": settings.checker}), reviewed_lake(settings)
    training = Training.open(opened, name, out, flags)
    outcome = job.train(opened, training, course, settings, watch=work_bar)
    click.echo(msgspec.json.encode(outcome) if as_json else "\n".join(summary(outcome)))
