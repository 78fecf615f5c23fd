"""A report on pairs as one HTML file, with both pictures of each pair that it has room for."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from chartmine.evaluation.report.forms import Page
from chartmine.evaluation.report.forms.cells import Who
from chartmine.evaluation.report.forms.gallery import Images, data_uri
from chartmine.evaluation.report.forms.page import rendered
from chartmine.twins.pairs import sections
from chartmine.twins.pairs.records import Half, Pair, Report
from chartmine.wording import counted

# Together these keep a page under 15 MB, which mail servers take.
_MOST_PAIRS, _MOST_IMAGE_BYTES = 60, 8_000_000


class _Said(Struct, frozen=True):
    who: Who
    passed: float
    halves: tuple[Half, Half]


class _Entry(Struct, frozen=True):
    pair: Pair
    said: list[_Said]

    @property
    def halves(self) -> tuple[Half, Half]:
        return self.said[0].halves


def _entries(report: Report) -> list[_Entry]:
    """The edits take turns, so that a page which is full shows each. Those that someone failed come first."""
    found: dict[str, _Entry] = {}
    for who, result in sections.named(report):
        for pair in result.pairs:
            halves = result.halves[pair.original], result.halves[pair.twin]
            found.setdefault(pair.twin, _Entry(pair, [])).said.append(_Said(who, pair.passed, halves))
    seen, turns = Counter[tuple[bool, str]](), {}
    for twin, entry in found.items():
        group = all(one.passed == 1 for one in entry.said), entry.pair.edit
        seen[group] += 1
        turns[twin] = group[0], seen[group]
    return [found[twin] for twin in sorted(found, key=turns.__getitem__)]


def _cautions(entries: list[_Entry]) -> Iterator[str]:
    if unlicensed := {one.halves[0].credit for one in entries if not one.halves[0].may_share}:
        yield f"The page holds {counted(len(unlicensed), 'figure')} with no licence to be passed on."
    if hidden := sum(one.halves[0].hidden_key for one in entries):
        yield f"The page shows the keys of {counted(hidden, 'pair')} that the version hides."


def as_page(report: Report, images: Images, *, shareable: bool = False) -> Page:
    every = _entries(report)
    allowed = [
        one for one in every if not shareable or (one.halves[0].may_share and not one.halves[0].hidden_key)
    ]
    files = images([half.question_id for one in allowed[:_MOST_PAIRS] for half in one.halves])
    uris: dict[str, str | None] = {}
    entries, room = [], _MOST_IMAGE_BYTES
    for entry in allowed[:_MOST_PAIRS]:
        if room > 0:
            entries.append(entry)
            uris |= {half.question_id: data_uri(files.get(half.question_id, b"")) for half in entry.halves}
            room -= sum(len(uris[half.question_id] or "") for half in entry.halves)
    return rendered(
        Path(__file__).with_name("templates") / "pairs.html",
        list(_cautions(entries)),
        subjects=list(dict.fromkeys(one.subject for one in report.results if one.pairs or one.incomplete)),
        findings=sections.findings(report),
        warnings=list(sections.warnings(report)),
        sections=list(sections.sections(report)),
        legend=sections.LEGEND,
        effects=sections.EFFECTS,
        entries=entries,
        pairs=len(every),
        uris=uris,
    )
