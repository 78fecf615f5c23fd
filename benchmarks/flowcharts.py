"""Reads graphs with known contents, and a corpus's flowcharts: `python -m benchmarks.flowcharts [CORPUS]`."""

import shutil
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click
import msgspec

from benchmarks.diagrams import PROGRAMS, Diagram, invent
from extractors.flowcharts import read_flowchart
from extractors.page import load_page
from extractors.reading import read_graphics
from extractors.render import vector_pdf
from storage.records.failures import Refusal
from storage.records.geometry import PageView
from storage.records.reading import Reading


class Grade(msgspec.Struct, frozen=True):
    seed: int
    reason: str | None
    """None if it was read completely."""
    wrong: list[str]
    """What the reading states that is not so. A complete graph also states that nothing is missing."""


def grade(diagram: Diagram, reading: Reading) -> Grade:
    graph = reading.graph
    if graph is None:
        return Grade(diagram.seed, reading.reason or "chart", [])
    texts = [box.text for box in diagram.boxes]
    edges = {(texts[arrow.source], texts[arrow.target], arrow.label) for arrow in diagram.arrows}
    edges |= {
        (texts[arrow.target], texts[arrow.source], arrow.label) for arrow in diagram.arrows if arrow.both
    }
    members = {(box.text, box.grouped) for box in diagram.boxes}
    names = {node.id: node.text for node in graph.nodes}
    found = {(names.get(e.source), names.get(e.target), e.label) for e in graph.edges}
    nodes = {(node.text, node.group is not None) for node in graph.nodes}
    unlabelled = set() if graph.complete else {(source, target, None) for source, target, _ in edges}
    wrong = [f"edge {edge}" for edge in found - edges - unlabelled]
    wrong += [f"undirected {names.get(edge.source)}" for edge in graph.edges if not edge.directed]
    wrong += [f"node {node}" for node in nodes - members]
    wrong += [f"group {group.text}" for group in graph.groups if group.text not in (diagram.group, None)]
    if graph.complete:
        wrong += [f"missing {part}" for part in (*(edges - found), *(members - nodes))]
    return Grade(diagram.seed, reading.reason, sorted(wrong))


def trial(program: str, seeds: range) -> list[Grade]:
    diagrams = [invent(seed) for seed in seeds]
    drawn = PROGRAMS[program].draw(diagrams)
    return [grade(one, read_graphics([source])[0]) for one, source in zip(diagrams, drawn, strict=True)]


class Labelled(msgspec.Struct, frozen=True):
    """A line of `graphics.jsonl`."""

    paper: str
    file: str
    kind: str | None
    vector: bool | None


def corpus_readings(corpus: Path) -> Iterator[tuple[Labelled, Reading]]:
    """The flowchart reader's own verdict on each vector graphic, whether or not it gives a chart."""
    rows = msgspec.json.Decoder(Labelled).decode_lines((corpus / "graphics.jsonl").read_bytes())
    for paper, graphics in groupby((row for row in rows if row.vector), lambda row: row.paper):
        with tempfile.TemporaryDirectory() as folder, tarfile.open(corpus / f"{paper}.tar.gz") as tar:
            tar.extractall(folder, filter="data")
            for row in graphics:
                try:
                    yield row, read_flowchart(load_page(vector_pdf(Path(folder, row.file)), PageView()))
                except Refusal as refusal:
                    yield row, Reading("abstained", refusal.problem.cause.value)


def _report_known(program: str, grades: list[Grade]) -> None:
    whole = sum(not one.reason and not one.wrong for one in grades)
    wrong = [one for one in grades if one.wrong]
    click.echo(f"{program}: {whole} of {len(grades)} read completely, {len(wrong)} with something wrong")
    for reason, count in Counter(one.reason for one in grades if one.reason).most_common():
        click.echo(f"{count:5} {reason}")
    for one in wrong:
        click.echo(f"      seed {one.seed}: {'; '.join(one.wrong)}")


def _report_corpus(results: list[tuple[Labelled, Reading]]) -> None:
    readings = [reading for row, reading in results if row.kind == "flowchart"]
    click.echo(f"flowcharts with edges: {sum(bool(one.graph) for one in readings)} of {len(readings)}")
    for (status, reason), count in Counter((one.status, one.reason) for one in readings).most_common():
        click.echo(f"{count:5} {status} {reason or ''}")
    others = [row for row, reading in results if row.kind != "flowchart" and reading.graph]
    click.echo(f"other vector graphics with edges: {len(others)} of {len(results) - len(readings)}")
    for row in others:
        click.echo(f"      {row.paper}/{row.file} ({row.kind})")


@click.command()
@click.argument("corpus", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--count", default=100, show_default=True, help="Graphs for each program.")
@click.option("--seed", default=0, show_default=True, help="The first graph's seed.")
def main(corpus: Path | None, count: int, seed: int) -> None:
    for name, program in PROGRAMS.items():
        if program.needs and not shutil.which(program.needs):
            click.echo(f"{name}: skipped, since {program.needs} is not installed")
        elif count:
            _report_known(name, trial(name, range(seed, seed + count)))
    if corpus:
        _report_corpus(list(corpus_readings(corpus)))


if __name__ == "__main__":
    main()
