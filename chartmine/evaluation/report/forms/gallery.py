"""The misses that the page has room for, figure by figure."""

import base64
import io
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from string import ascii_uppercase

from msgspec import Struct
from PIL import Image

from chartmine.crawl.licenses import may_share, short_name
from chartmine.evaluation.report.forms.cells import Who, clipped, names, spaced
from chartmine.evaluation.report.forms.misses import Shared, missed
from chartmine.evaluation.report.records import Miss, Missed, Report, Response

# Together these keep a page under 15 MB, which mail servers take. None holds if a number of misses is asked for.
_MOST_QUESTIONS = 200
_MOST_RESPONSES = 1200
_MOST_IMAGE_BYTES = 8_000_000
_LONGEST_RESPONSE = 600
_LONGEST_SIDE = 1400
"""Pixels. Tick labels stay legible."""
_MOST_WORDINGS = 4
"""Of one evaluation's wrong responses to one question: one for each rotation of four options."""

Images = Callable[[Collection[str]], Mapping[str, bytes]]
"""From question ids to their image files."""


class Said(Struct, frozen=True):
    who: Who
    response: Response
    text: str
    times: int
    of: int
    key_letter: str | None
    """Where the key stood, if the options were moved."""


class Entry(Struct, frozen=True):
    question_id: str
    question: Missed
    said: list[Said]


class Figure(Struct, frozen=True):
    entries: list[Entry]
    licence: str
    shared: bool
    """Its licence lets others pass it on."""
    uri: str | None
    why_not: str | None


class Gallery(Struct, frozen=True):
    figures: list[Figure]
    missed: int
    """How many questions anyone missed."""
    hidden: int
    """How many of those are left out for their hidden keys."""

    @property
    def entries(self) -> list[Entry]:
        return [entry for figure in self.figures for entry in figure.entries]

    @property
    def filters(self) -> dict[str, str]:
        """What the misses can be narrowed to: a label for each class that their responses have on the page."""
        said = sorted((one for entry in self.entries for one in entry.said), key=lambda one: one.who.place)
        by_evaluation = {f"by{one.who.place}": str(one.who) for one in said}
        return by_evaluation | {one.response.outcome: spaced(one.response.outcome) for one in said}


def _said(who: Who, miss: Miss) -> list[Said]:
    counts = Counter((one.response, one.rotation) for one in miss.responses)
    first = {(one.response, one.rotation): one for one in miss.responses}
    moved = any(one.rotation for one in miss.responses)
    return [
        Said(
            who,
            one,
            clipped(one.response, _LONGEST_RESPONSE),
            times,
            miss.answers,
            ascii_uppercase[one.options.index(one.key)] if moved and one.key in one.options else None,
        )
        for wording, times in counts.most_common(_MOST_WORDINGS)
        for one in [first[wording]]
    ]


def _entries(report: Report, wanted: list[Shared], most: int | None) -> list[Entry]:
    who, room = names(report), _MOST_RESPONSES if most is None else math.inf
    entries: list[Entry] = []
    for one in wanted[: _MOST_QUESTIONS if most is None else most]:
        if room <= 0:
            break
        said = [said for name, miss in one.misses.items() for said in _said(who[name], miss)]
        room -= len(said)
        entries.append(Entry(one.question_id, report.questions[one.question_id], said))
    return entries


def data_uri(image: bytes) -> str | None:
    try:
        picture = Image.open(io.BytesIO(image)).convert("RGBA")
    except (OSError, Image.DecompressionBombError):
        return None
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    file = io.BytesIO()
    picture.save(file, "WEBP", quality=80, method=2)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"


def gallery(report: Report, images: Images, *, shareable: bool, most: int | None) -> Gallery:
    every = missed(report)
    wanted = [one for one in every if not (shareable and report.questions[one.question_id].hidden_key)]
    by_image = defaultdict(list)
    for entry in _entries(report, wanted, most):
        by_image[entry.question.paper_id, entry.question.figure_number, entry.question.image_path].append(
            entry
        )
    files = images([entries[0].question_id for entries in by_image.values()])
    figures, room = [], _MOST_IMAGE_BYTES if most is None else math.inf
    for entries in by_image.values():
        licence, uri = entries[0].question.license, None
        why_not: str | None
        if shareable and not may_share(licence):
            why_not = "The paper's licence does not let this figure be passed on."
        elif room <= 0:
            why_not = "The page has no room for this figure."
        else:
            uri = data_uri(files.get(entries[0].question_id, b""))
            why_not = None if uri else "The figure's image is lost or damaged."
            room -= len(uri or "")
        figures.append(Figure(entries, short_name(licence) or "unknown", may_share(licence), uri, why_not))
    return Gallery(figures, len(every), len(every) - len(wanted))
