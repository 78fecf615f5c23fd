"""`chartmine twins test`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from chartmine.cli.asking import checked_models, conclude
from chartmine.cli.options import (
    estimate_option,
    existing_file,
    json_option,
    lake_option,
    models_option,
    repeats_option,
    spending_options,
    split_names,
)
from chartmine.cli.progress import answer_bar
from chartmine.cli.reporting import (
    check_outputs,
    html_option,
)
from chartmine.cli.twins_report import responders_option, show
from chartmine.errors import UsageError
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from chartmine.twins.tables.cases import Case

_Name = TypeVar("_Name", bound=str)
_EXAMPLE = "example"
_EXAMPLE_TOPIC: dict[str, Any] = {"noun": "service", "measure": "latency", "unit": "ms"}


def _among(given: Sequence[str], known: Sequence[_Name], flag: str) -> list[_Name]:
    """None given: all."""
    if unknown := [name for name in given if name not in known]:
        raise UsageError(f"{flag} takes {', '.join(known)}, and not {unknown[0]!r}")
    return [name for name in known if name in given or not given]


def _cases(
    files: Sequence[str], charts: Sequence[str], words: dict[str, Any], reading: dict[str, Any]
) -> list[Case]:
    from chartmine.twins.tables.cases import cases_of
    from chartmine.twins.tables.data import EXAMPLE, read_data
    from chartmine.twins.tables.scenes import CHARTS, Topic

    paths = [existing_file(name) for name in files] or [EXAMPLE]
    stems = [path.stem for path in paths]
    tables = {
        path.stem if stems.count(path.stem) == 1 else str(path): read_data(path, **reading) for path in paths
    }
    given: dict[str, Any] = {
        name: " ".join(text.split()) for name, text in words.items() if text and text.strip()
    }
    topic = Topic(**({} if files else _EXAMPLE_TOPIC) | given)
    return cases_of(tables, topic, _among(charts, CHARTS, "--chart"))


@click.command("test")
@click.argument("files", nargs=-1, metavar="[TABLE]...")
@lake_option
@models_option
@click.option(
    "--condition",
    "conditions",
    multiple=True,
    callback=split_names,
    metavar="NAME",
    help="image, table or ocr. Default: all three.",
)
@click.option(
    "--chart",
    "charts",
    multiple=True,
    callback=split_names,
    metavar="NAME",
    help="line or bar. Default: both.",
)
@click.option("--noun", metavar="WORD", help="What a series is, as in `which service`. Default: series.")
@click.option("--measure", metavar="WORDS", help="What the values are, such as latency. Default: value.")
@click.option("--unit", help="Default: the one in brackets after each series' name.")
@click.option(
    "--pick", type=click.Choice(["lowest", "highest"]), help="The final value asked for. Default: lowest."
)
@click.option("--x", metavar="COLUMN", help="The column of positions. Default: the first.")
@click.option(
    "--series", multiple=True, callback=split_names, metavar="COLUMN", help="Default: all the others."
)
@click.option("--sheet", metavar="NAME", help="Of a workbook that has several tables.")
@click.option("--encoding", metavar="NAME", help="Of a CSV file, where it is not found out.")
@click.option("--name", help="For the test. Default: the first table's, with a hash.")
@repeats_option
@click.option(
    "--out", type=Path, metavar="DIR", help="Also copy the packet, with its keys, to this new folder."
)
@spending_options
@estimate_option
@responders_option
@html_option
@json_option
def twin_test(
    files: Sequence[str],
    lake: str | None,
    models: Sequence[str],
    conditions: Sequence[str],
    charts: Sequence[str],
    name: str | None,
    repeats: int,
    out: Path | None,
    dry_run: bool,
    responders: bool,
    html: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Draw each TABLE as charts, edit them in five ways, and see whether a model's answer follows.

    A TABLE is a CSV file or a workbook, with a column of positions and one for each series. Default: the latency
    of two made-up services. Without --model, the built-in responders take the test.
    """
    from chartmine.evaluation.exams.folders import check_unused
    from chartmine.evaluation.running.job import Order
    from chartmine.twins.tables import packet
    from chartmine.twins.tables.asking import ask
    from chartmine.twins.tables.marking import CONDITIONS
    from chartmine.twins.tables.showing import Showing
    from storage.lake import Lake

    words = {flag: flags.pop(flag) for flag in ("noun", "measure", "unit", "pick")}
    reading = {flag: flags.pop(flag) for flag in ("x", "series", "sheet", "encoding")}
    settings, shown = load_settings(lake=lake, **flags), _among(conditions, CONDITIONS, "--condition")
    names = checked_models(models)
    if dry_run and not names:
        raise UsageError("--dry-run estimates what --model would cost")
    check_outputs(html)
    if out:
        check_unused(out)
    cases = _cases(files, charts, words, reading)
    plain = not (files or charts or any(words.values()) or any(reading.values()))
    opened = Lake(settings.lake, create=True)
    test = packet.freeze(opened.location, cases, name or (_EXAMPLE if plain else packet.default_name(cases)))
    click.echo(
        f"Twin test {test.name}: {len(cases)} charts, in {opened.location.join(test.folder)}", err=True
    )
    showings = [Showing(test, one) for one in shown]

    def report(begun: list[str]) -> None:
        if out:
            packet.hand_out(test, out)
        if begun or not names:
            show(opened, begun or [test.name], as_json=as_json, html=html, responders=responders or not names)

    if not names:
        report([])
        return
    outcome = ask(
        opened, showings, Order(models=names, repeats=repeats, dry_run=dry_run), settings, answer_bar
    )
    conclude(outcome, report, as_json=as_json)
