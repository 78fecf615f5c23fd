"""A report as one HTML file, with no script and nothing to fetch."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import jinja2
from msgspec import Struct

from chartmine.evaluation.report import estimates
from chartmine.evaluation.report.comparisons import settings_of
from chartmine.evaluation.report.forms import cells, plots
from chartmine.evaluation.report.forms.findings import findings
from chartmine.evaluation.report.forms.gallery import Gallery, Images, gallery
from chartmine.evaluation.report.forms.sections import sections
from chartmine.evaluation.report.records import Report
from chartmine.wording import counted

_TEMPLATES = Path(__file__).with_name("templates")


class Page(Struct, frozen=True):
    html: bytes
    cautions: Sequence[str]
    """What the page holds that must not be made public."""


def _cautions(shown: Gallery) -> Iterator[str]:
    if unlicensed := sum(1 for figure in shown.figures if figure.uri and not figure.shared):
        yield f"The page holds {counted(unlicensed, 'figure')} with no licence to be passed on."
    if hidden := sum(entry.question.hidden_key for entry in shown.entries):
        yield f"The page shows {counted(hidden, 'key')} that the version hides."


def rendered(template: Path, cautions: Sequence[str] = (), **values: object) -> Page:
    """Any report's template may extend `shell.html` and import `parts.html`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, _TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"cells": cells, "counted": counted, "plots": plots, "estimates": estimates}
    environment.tests["a"] = isinstance
    text = environment.get_template(template.name).render(cautions=cautions, **values)
    return Page(text.encode(errors="replace"), cautions)


def as_page(report: Report, images: Images, *, shareable: bool = False, misses: int | None = None) -> Page:
    shown = gallery(report, images, shareable=shareable, most=misses)
    return rendered(
        _TEMPLATES / "page.html",
        list(_cautions(shown)),
        report=report,
        subjects=list(dict.fromkeys(cells.subject(one.evaluation) for one in report.results)),
        who=cells.names(report),
        findings=findings(report),
        sections=list(sections(report)),
        scatters=list(plots.scatters(report)),
        gallery=shown,
        settings_of=settings_of,
    )
