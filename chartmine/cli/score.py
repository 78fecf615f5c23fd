"""`chartmine score`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from chartmine.cli.columns import table
from chartmine.cli.judge import ask_judge, judge_notes
from chartmine.cli.options import (
    encoding_option,
    existing_file,
    json_option,
    keys_option,
    lake_option,
    split_option,
)
from chartmine.errors import UsageError
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from chartmine.evaluation.scoring import Grades
    from chartmine.evaluation.scoring.tally import Count, Tally
    from chartmine.settings import Settings
    from storage.records.splits import Split


def _row(name: str, count: Count) -> tuple[object, ...]:
    accuracy = None if count.accuracy is None else f"{count.accuracy:.1%}"
    return name, count.n, count.correct, accuracy, count.unparsed, count.unscored


def format_tally(found: Tally) -> str:
    rows = [*(_row(name, count) for name, count in found.formats.items()), _row("all", found)]
    lines = [*table(("Format", "Rows", "Correct", "Accuracy", "Unparsed", "Unscored"), rows)[1:], ""]
    if found.open_points.value is not None:
        lines.append(f"Open answers    {found.open_points.value:.2f} of 5, over {found.open_points.n:,}")
    if found.judges:
        lines.append("Graded by       " + ", ".join(f"{name} ({n:,})" for name, n in found.judges.items()))
    if (error := found.relative_error).n:
        lines.append(
            f"Relative error  median {found.median_relative_error:.3g}, mean {error.value:.3g}, over {error.n:,}"
        )
    if ranges := found.ranges["dice"].n:
        means = ", ".join(f"{name} {mean.value:.2f}" for name, mean in found.ranges.items())
        lines.append(f"Ranges          {means}, over {ranges:,}")
    if classes := ", ".join(f"{count:,} {name}" for name, count in found.errors.items() if count):
        lines.append(f"No real answer  {classes}")
    return "\n".join(lines).strip()


def _notes(found: Tally) -> list[str]:
    low, high = found.accuracy_bounds
    notes = {
        f"Unscored open answers: {found.unscored:,}. The accuracy leaves them out, and with them is {low:.1%} to "
        f"{high:.1%}. Grade them with --judge MODEL, or see `chartmine judge`.": found.unscored,
        f"Questions with no row, which are not counted: {found.missing or 0:,}.": found.missing,
        f"Rows that repeat a question_id, each of which is counted: {found.repeated:,}.": found.repeated,
    }
    return [note for note, count in notes.items() if count]


def _grades(settings: Settings, judged_by: str | None, *, just_asked: bool) -> Grades:
    from chartmine.evaluation.scoring.grades import Grades, stored_judgements
    from storage.files import MARKER, Location
    from storage.lake import Lake

    if just_asked and not judged_by:
        # It may have given no grade yet, as when a batch job is still running.
        return Grades(stored_judgements(Lake(settings.lake)), settings.model)
    if not judged_by and not Location.parse(settings.lake).exists(MARKER):
        return Grades()
    return Grades.load(Lake(settings.lake), judged_by)


def _check_out(out: Path, source: Path) -> None:
    if out.exists() and out.samefile(source):
        raise UsageError("--rows would write over the responses: name another file")
    if out.is_dir() or not out.parent.is_dir():
        raise UsageError(f"--rows needs a file in a folder that exists, and not {out}")


@click.command()
@click.argument("file")
@keys_option
@split_option
@click.option("--rows", type=Path, metavar="OUT", help="Write each row's reading and score here, as JSONL.")
@click.option("--judge", metavar="PROVIDER/NAME", help="Have this model grade what no rule can score.")
@click.option("--judged-by", metavar="NAME", help="Count only this model's or person's grades, or `people`.")
@click.option("--save", metavar="NAME", help="With --against: keep them as NAME's evaluation, for `report`.")
@encoding_option
@lake_option
@json_option
def score(
    file: str,
    against: str | None,
    split: Split | None,
    rows: Path | None,
    judge: str | None,
    judged_by: str | None,
    save: str | None,
    encoding: str | None,
    lake: str | None,
    as_json: bool,
) -> None:
    """Score the responses in a JSONL, CSV or Parquet file from any harness.

    \b
    Its columns:
      question_id
      response     the model's raw text
      format       choice, true_false or open
      options      a list; JSON in a CSV
      answer       for a choice, the option's text or letter
      tolerance    optional, and absolute. Default: 5% of the key, and none for a year
      question     optional; a judge sees it

    With --against, the first two are enough. A response that gives no one answer is unparsed, and counts as wrong.
    """
    path = existing_file(file)
    if not against and (split or save):
        raise UsageError("--split and --save go with --against")
    if rows:
        _check_out(rows, path)
    settings = load_settings(lake=lake, model=judge)

    from chartmine.evaluation.running import open_questions
    from chartmine.evaluation.scoring import score as by_rule
    from chartmine.evaluation.scoring.files import read_cases, store_cases
    from chartmine.evaluation.scoring.tally import as_row, tally
    from storage.files import Location
    from storage.lake import Lake

    questions = open_questions(Location.parse(settings.lake), against, split) if against else None
    cases = read_cases(path, questions, encoding)
    scored = [(case, by_rule(case.response, case.key)) for case in cases]
    notes = []
    if questions and save:
        kept = store_cases(Lake(settings.lake, create=True), questions, save, cases)
        notes.append(f"Kept as the evaluation {kept.name}.")
    if waiting := [case for case, found in scored if found.correct is None]:
        if judge:
            notes += judge_notes(ask_judge(settings, waiting))
        grades = _grades(settings, judged_by, just_asked=bool(judge))
        scored = [(case, grades.completed(case, found)) for case, found in scored]
    if rows:
        rows.write_bytes(msgspec.json.Encoder().encode_lines([as_row(*one) for one in scored]))
    found = tally(scored, sum(1 for _ in questions.rows()) if questions else None)
    click.echo(msgspec.json.encode(found) if as_json else format_tally(found))
    for note in (*notes, *_notes(found)):
        click.echo(note, err=True)
