"""Reads back charts with known contents: `python -m benchmarks.known`."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from benchmarks.known.invent import MARKS
from benchmarks.known.programs import PROGRAMS
from benchmarks.known.trials import Trial, charts_for, run_trials


def table(heading: str, trials: Sequence[Trial], keys: Callable[[Trial], Sequence[str]]) -> None:
    groups = defaultdict(list)
    for trial in trials:
        for key in keys(trial):
            groups[key].append(trial)
    click.echo(f"\n{heading:12} read completely  wrong")
    for key, group in sorted(groups.items()):
        owed = [trial for trial in group if not trial.may_decline]
        whole, wrong = sum(t.whole for t in owed), sum(bool(t.grade.wrong) for t in group)
        share = f"{whole / len(owed):.0%}" if owed else ""
        click.echo(f"{key:12} {whole:4}/{len(owed):<4} {share:>5} {wrong:6}")


def describe(trial: Trial) -> str:
    return f"{trial.file} [{' '.join((trial.chart.plots[0].mark, *trial.chart.features))}]"


def report(trials: Sequence[Trial], misses: bool) -> None:
    short = [t for t in trials if not (t.whole or t.grade.wrong or t.may_decline)]
    for trial in short if misses else ():
        lacks = "; ".join((trial.grade.missing + trial.grade.unnamed)[:2])
        click.echo(f"MISS {describe(trial)} {trial.reading.status} {trial.reading.reason or ''}: {lacks}")
    for trial in trials:
        if trial.grade.wrong:
            click.echo(f"WRONG {describe(trial)} {trial.reading.status}: {trial.grade.wrong[0]}")
    table("feature", trials, lambda trial: trial.chart.features)
    table("mark", trials, lambda trial: [trial.chart.plots[0].mark])
    table("program", trials, lambda trial: [trial.program])
    table("", trials, lambda _: ["all"])
    click.echo(f"{sum(t.may_decline for t in trials)} more have a broken axis, and need only not be wrong.")
    for reason, count in Counter(t.reading.reason or "a name or label" for t in short).most_common():
        click.echo(f"{count:5} fall short by {reason}")


@click.command()
@click.option("--seed", default=0, show_default=True)
@click.option("--count", default=30, show_default=True, help="Charts for each program.")
@click.option("--program", "programs", multiple=True, type=click.Choice(list(PROGRAMS)))
@click.option("--mark", "marks", multiple=True, type=click.Choice(list(MARKS)))
@click.option(
    "--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep and reuse the files here."
)
@click.option("--misses", is_flag=True, help="Also list the charts that are not read completely.")
def main(
    seed: int, count: int, programs: Sequence[str], marks: Sequence[str], keep: Path | None, misses: bool
) -> None:
    """Each PDF is kept beside its description, a JSON file of the same name."""
    trials: list[Trial] = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in programs or PROGRAMS:
            if PROGRAMS[name].installed():
                trials += run_trials(name, charts_for(name, seed, count, marks), keep or Path(scratch))
            else:
                click.echo(f"{name} is not installed")
    report(trials, misses)


if __name__ == "__main__":
    main()
