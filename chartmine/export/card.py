"""The dataset card, its plots, and the list of the papers to credit."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from string import Template

import yaml
from msgspec import Struct

from chartmine.crawl.ids import parse_id
from chartmine.crawl.licenses import short_name
from chartmine.export.markdown import one_line, plain, table
from chartmine.export.plots import bar_chart
from chartmine.export.reasons import explained
from storage.versions import Manifest, Version
from storage.versions.rows import ROWS, column_names

# The card names this many papers and errata. The full lists are in other files.
_MOST_LISTED = 20
_PLOTTED = {
    "format": "format",
    "kind": "kind of figure",
    "chart_types": "chart type",
    "category": "category",
    "origin": "origin",
    "review_state": "review state",
    "license": "licence",
    "submitted": "year of submission",
}
_CREDIT = ("paper_id", "paper_version", "title", "authors", "license")
_CREDIT_HEADER = ("Paper", "Title", "Authors", "Licence")
_TASKS = {"questions": "visual-question-answering", "triplets": "image-to-text", "tables": "image-to-text"}


class _Tally(Struct, frozen=True):
    counts: dict[str, Counter[str]]
    """By column."""
    credits: dict[str, list[str]]
    """By paper, the cells of its row."""


def _text(name: str) -> Template:
    return Template(Path(__file__).with_name("cards").joinpath(f"{name}.md").read_text(encoding="utf-8"))


def _credit(
    paper_id: str, version: int | None, title: str | None, authors: list[str], url: str | None
) -> list[str]:
    arxiv = parse_id(f"{paper_id}v{version}" if version else paper_id)
    paper = f"[{arxiv}](https://arxiv.org/abs/{arxiv})" if arxiv else plain(paper_id)
    return [paper, plain(title), plain(", ".join(authors)), plain(url or "unknown")]


def _labels(column: str, value: object) -> list[str]:
    if isinstance(value, list):
        return value
    if value is None:
        return ["unknown"]
    if column == "license":
        return [short_name(str(value)) or "other"]
    return [str(value)[:4] if column == "submitted" else str(value)]


def _tally(version: Version) -> _Tally:
    present = column_names(ROWS[version.manifest.content])
    counted = [name for name in (*_PLOTTED, "altered") if name in present]
    tally = _Tally(defaultdict(Counter), {})
    for batch in version.batches(list(dict.fromkeys((*counted, *_CREDIT)))):
        for name in counted:
            tally.counts[name].update(
                one for value in batch[name].to_pylist() for one in _labels(name, value)
            )
        for row, paper_id in enumerate(batch["paper_id"].to_pylist()):
            if paper_id not in tally.credits:
                tally.credits[paper_id] = _credit(*(batch[name][row].as_py() for name in _CREDIT))
    return tally


def _plots(version: Version, tally: _Tally) -> Iterator[str]:
    (version.folder / "plots").mkdir()
    for column, words in _PLOTTED.items():
        if counts := tally.counts.get(column):
            title = f"{version.manifest.content.capitalize()} by {words}"
            chart = bar_chart(title, counts, by_label=column == "submitted")
            (version.folder / "plots" / f"{column}.svg").write_bytes(chart.encode())
            yield f"![{title}](plots/{column}.svg)"


def _notices(manifest: Manifest, tally: _Tally) -> Iterator[str]:
    settings, counts = manifest.settings, tally.counts
    if manifest.references_only:
        yield "**No images, captions or context.** `chartmine versions rebuild DIR --out NEW` gets them from arXiv."
    elif manifest.unlicensed:
        yield f"**Not for redistribution.** The licence of {manifest.unlicensed:,} rows is unknown, or forbids it."
    if limited := sum(count for name, count in counts["license"].items() if "-nc" in name):
        yield f"The figures of {limited:,} rows are for non-commercial use only."
    if altered := counts["altered"]["True"]:
        yield f"**{altered:,} rows show an altered figure**, marked `altered`. Those are not the authors' results."
    if unreviewed := counts["review_state"]["unreviewed"]:
        yield f"No person has checked {unreviewed:,} of the questions. `review_state` says which."
    if manifest.hidden_keys and "test" in manifest.splits:
        yield "The test split's keys are hidden, with all that they rest on. Its makers can score responses."
    if settings.get("cutoff"):
        yield f"Every paper was first submitted after {plain(settings['cutoff'])}."
    for name, what in (("exclude_papers", "papers"), ("exclude_images", "images")):
        if settings.get(name):
            yield f"It has none of a list of {plain(settings[name]['count'])} {what} from other benchmarks."
    if settings.get("canary"):
        yield f"Each row carries this canary:\n\n      {one_line(settings['canary'])}"


def _key(answer: str, tolerance: float | None) -> str:
    return plain(f"{answer} ± {tolerance:g}" if tolerance else answer)


def _errata(manifest: Manifest) -> str:
    rows = [
        [
            *map(plain, (e.version, e.old_id, e.question)),
            _key(e.old_answer, e.old_tolerance),
            _key(e.new_answer, e.new_tolerance),
        ]
        for e in manifest.errata[:_MOST_LISTED]
    ]
    parts = []
    if rows:
        parts.append(
            f"Keys of earlier versions that this one corrects: {len(manifest.errata):,}. All are in `manifest.json`."
        )
        parts.append(table(("Version", "Id there", "Question", "Was", "Is"), rows))
    if manifest.hidden_errata:
        parts.append(f"Corrections of hidden keys, which are not listed: {manifest.hidden_errata:,}.")
    return "\n\n".join(["\n## Errata", *parts]) + "\n" if parts else ""


def _header(manifest: Manifest) -> str:
    """`configs` tells `datasets` which files are the data."""
    files = [{"split": split, "path": f"data/{split}-*.parquet"} for split in manifest.splits]
    fields = {
        "pretty_name": manifest.name,
        "license": "other",
        "task_categories": [_TASKS[manifest.content]],
        "tags": ["charts", "scientific-figures", "chartmine"],
        "configs": [{"config_name": "default", "data_files": files}],
    }
    return yaml.safe_dump(fields, sort_keys=False)


def write_card(version: Version) -> None:
    manifest, tally = version.manifest, _tally(version)
    credits = [tally.credits[paper] for paper in sorted(tally.credits)]
    sizes = [[split, *map(plain, (n.rows, n.figures, n.papers))] for split, n in manifest.splits.items()]
    reasons = [[plain(count), why] for count, why in explained(manifest.left_out, remedies=False)]
    formats = [_text(form).substitute(name=manifest.name) for form in manifest.settings["formats"]]
    card = _text("card").substitute(
        header=_header(manifest),
        name=plain(manifest.name),
        summary=f"{manifest.rows:,} {manifest.content} from the figures of {len(credits):,} scientific papers",
        release=plain(manifest.chartmine),
        notices="\n".join(f"- {notice}" for notice in _notices(manifest, tally)),
        formats="".join(f"\n{text}" for text in formats),
        sizes=table(("Split", manifest.content.capitalize(), "Figures", "Papers"), sizes),
        left_out="\n" + table(("Left out", "Because"), reasons) + "\n" if reasons else "",
        plots="\n".join(_plots(version, tally)),
        content=_text(manifest.content).substitute(),
        errata=_errata(manifest),
        credits=table(_CREDIT_HEADER, credits[:_MOST_LISTED]),
    )
    (version.folder / "README.md").write_bytes(card.encode())
    attribution = _text("attribution").substitute(credits=table(_CREDIT_HEADER, credits))
    (version.folder / "ATTRIBUTION.md").write_bytes(attribution.encode())
