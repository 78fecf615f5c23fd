"""`chartmine judge`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from chartmine.cli.columns import table
from chartmine.cli.options import (
    encoding_option,
    estimate_option,
    existing_file,
    json_option,
    keys_option,
    lake_option,
    spending_options,
)
from chartmine.cli.progress import redraw_seconds
from chartmine.cli.run import format_estimates
from chartmine.cli.spreadsheet import write_csv
from chartmine.errors import UsageError
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from chartmine.evaluation.judging.agreement import Agreement
    from chartmine.evaluation.judging.model import Judged
    from chartmine.evaluation.scoring import Case
    from chartmine.settings import Settings

_sources = click.argument("sources", metavar="EVALUATION_OR_FILE...", nargs=-1, required=True)
_rubric_option = click.option("--rubric", metavar="FILE", help="A scale of 0 to 5. Default: chartmine's.")
_QUOTED_CHARACTERS = 70


def _cases(
    settings: Settings, sources: Sequence[str], against: str | None, encoding: str | None
) -> list[Case]:
    from chartmine.evaluation.judging.cases import beyond_rules, cases_of
    from chartmine.evaluation.running import open_questions
    from chartmine.evaluation.scoring.files import read_cases
    from storage.files import Location
    from storage.lake import Lake

    cases: list[Case] = []
    for source in sources:
        if Path(source).is_file() or source.endswith((".jsonl", ".json", ".csv", ".tsv", ".parquet")):
            questions = open_questions(Location.parse(settings.lake), against) if against else None
            cases += read_cases(existing_file(source), questions, encoding)
        else:
            cases += cases_of(Lake(settings.lake), source, against)
    return beyond_rules(cases)


def ask_judge(
    settings: Settings, cases: Sequence[Case], rubric: str | None = None, *, dry_run: bool = False
) -> Judged:
    """The judge is the settings' model. Raises if it stopped, or if every call failed."""
    from tqdm import tqdm

    from chartmine.evaluation.judging import model
    from chartmine.evaluation.judging.rubrics import read_rubric
    from storage.lake import Lake

    assert settings.model
    scale = read_rubric(existing_file(rubric) if rubric else None)
    lake = Lake(settings.lake, create=True)
    with tqdm(desc="judge", unit="answer", mininterval=redraw_seconds(), delay=1, leave=False) as bar:
        done = model.judge(lake, cases, settings.model, scale, settings, dry_run=dry_run, advance=bar.update)
    if done.stopped:
        raise click.ClickException(
            f"{done.stopped}. The grades so far are kept, and the same command carries on"
        )
    if done.failed and not (done.graded or done.unreadable or done.waiting):
        raise click.ClickException(f"every call to the judge failed: {next(iter(done.failed))}")
    return done


def judge_notes(done: Judged) -> list[str]:
    from chartmine.evaluation.judging.model import LONGEST_RESPONSE

    counts = {
        "Verdicts that could not be read, which another run asks again": done.unreadable,
        f"Calls that failed ({next(iter(done.failed), '')}), which another run asks again": sum(
            done.failed.values()
        ),
        "Verdicts in batch jobs, which another run collects": done.waiting,
        f"Responses of over {LONGEST_RESPONSE:,} characters, which only people can grade": done.too_long,
    }
    return [f"{words}: {count:,}." for words, count in counts.items() if count]


@click.group()
def judge() -> None:
    """Grade from 0 to 5 the open answers that no rule can score. `score` and `report` then count them."""


@judge.command()
@_sources
@click.option("--model", required=True, metavar="PROVIDER/NAME", help="The judge.")
@_rubric_option
@keys_option
@spending_options
@estimate_option
@encoding_option
@lake_option
@json_option
def run(
    sources: Sequence[str],
    rubric: str | None,
    against: str | None,
    dry_run: bool,
    encoding: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Have a model grade them. What it has graded by this rubric is not asked again."""
    settings = load_settings(**flags)
    if not settings.model:
        raise UsageError("name a judge with --model PROVIDER/NAME")
    done = ask_judge(settings, _cases(settings, sources, against, encoding), rubric, dry_run=dry_run)
    if as_json:
        click.echo(msgspec.json.encode(done))
    elif done.estimates is not None:
        click.echo(format_estimates(done.estimates))
    else:
        click.echo(
            f"Answers that need a judge: {done.cases:,}. Graded: {done.graded:,} now, {done.earlier:,} before."
        )
    for note in () if dry_run else judge_notes(done):
        click.echo(note, err=True)


@judge.command()
@_sources
@click.option("--out", required=True, type=Path, metavar="CSV", help="The sheet to write.")
@click.option("--size", type=click.IntRange(1), metavar="N", help="Only so many, the same ones each time.")
@_rubric_option
@keys_option
@encoding_option
@lake_option
def pull(
    sources: Sequence[str],
    out: Path,
    size: int | None,
    rubric: str | None,
    against: str | None,
    encoding: str | None,
    lake: str | None,
) -> None:
    """Write them to a sheet for people, who fill in `points`. It names no model and shows no other grade."""
    from chartmine.evaluation.judging import people
    from chartmine.evaluation.judging.rubrics import read_rubric
    from storage.lake import Lake

    if out.exists():
        raise UsageError(f"{out} exists, and may hold grades: name another file")
    settings, scale = load_settings(lake=lake), read_rubric(existing_file(rubric) if rubric else None)
    if not (cases := _cases(settings, sources, against, encoding)[:size]):
        click.echo("Every answer is scored by rule, so no sheet is written.")
        return
    rows = people.pull(Lake(settings.lake, create=True), cases, scale)
    # Without the mark, Excel does not take the file for UTF-8.
    with out.open("x", encoding="utf-8-sig", newline="") as file:
        write_csv(file, rows)
    click.echo(f"Answers to grade in {out}: {len(cases):,}. Bring it back with `chartmine judge push`.")


@judge.command()
@click.argument("file")
@click.option("--grader", required=True, metavar="NAME", help="Who filled it in.")
@encoding_option
@lake_option
def push(file: str, grader: str, encoding: str | None, lake: str | None) -> None:
    """Store the grades in a sheet from `judge pull`. They outrank a model's."""
    from chartmine.evaluation.judging import people
    from storage.lake import Lake

    path = existing_file(file)
    done = people.push(Lake(load_settings(lake=lake).lake), path, grader, encoding)
    click.echo(f"Grades: {done.stored:,} stored, {done.unchanged:,} unchanged, {done.blank:,} left blank.")


def _format_agreements(found: Sequence[Agreement]) -> str:
    lines = table(
        ("Judge", "Rubric", "Answers", "Bias", "Mean gap", "Exact", "Within 1", "Same verdict", "Alpha"),
        (
            (
                f"{one.judge} (person)" if one.person else one.judge,
                *(one.rubric[:8], one.n, f"{one.bias:+.2f}", f"{one.mean_gap:.2f}"),
                *(one.exact, one.within_one, one.same_verdict),
                None if one.alpha is None else f"{one.alpha:.2f}",
            )
            for one in found
        ),
    )
    lines += table(
        ("Widest gaps", "Its points", "People's", "Key", "Response"),
        (
            (
                *(one.judge, gap.judge_points, gap.people_points),
                *(repr(text[:_QUOTED_CHARACTERS]) for text in (gap.answer, gap.response)),
            )
            for one in found
            for gap in one.disputes
            if not one.person
        ),
    )
    return "\n".join(lines[1:]) or "No answer has a person's grade and another's by the same rubric."


@judge.command()
@lake_option
@json_option
def compare(lake: str | None, as_json: bool) -> None:
    """Hold each judge against the people who graded the same answers, and each person against the others."""
    from chartmine.evaluation.judging import agreement
    from chartmine.evaluation.scoring.grades import stored_judgements
    from storage.lake import Lake

    found = agreement.compare(stored_judgements(Lake(load_settings(lake=lake).lake)))
    click.echo(msgspec.json.encode(found) if as_json else _format_agreements(found))


@judge.command("rubric")
def print_rubric() -> None:
    """Print chartmine's rubric, as a start for your own."""
    from chartmine.evaluation.judging.rubrics import read_rubric

    click.echo(read_rubric().text)
