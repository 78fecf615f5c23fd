"""What an edit leaves in the image that would contradict it, or stand in for a removed legend."""

import re
from collections.abc import Iterable, Sequence

from chartmine.pipeline.twins.subject import Subject
from extractors.editing import Edited
from extractors.page import load_page
from storage.records.reading import Reading
from storage.records.variants import Edit

_LOOKS = re.compile(
    r"\b(red|orange|yellow|green|blue|cyan|purple|violet|magenta|pink|brown|gr[ae]y|black|dark|light"
    r"|solid|dashed|dotted|circles?|squares?|triangles?|stars?)\b",
    re.IGNORECASE,
)


def _names(readings: Iterable[Reading]) -> set[str]:
    series = (one for reading in readings for panel in reading.panels for one in panel.series)
    return {one.name for one in series if one.name and one.mark != "heatmap"}


def _mentions(texts: Iterable[str], names: Iterable[str]) -> bool:
    whole = " ".join(" ".join(texts).split())
    spelt = (re.escape(" ".join(name.split())) for name in names)
    return any(re.search(rf"(?<![\w.]){name}(?!\w|\.\d)", whole, re.IGNORECASE) for name in spelt)


def words_in_the_way(subject: Subject, edit: Edit) -> bool:
    """Whether a subcaption, which is part of the image, or a series' own name says how a series looks."""
    subcaptions = [graphic.subcaption for graphic in subject.graphics if graphic.subcaption]
    if edit.kind in ("legend_swap", "legend_removal", "recolor"):
        return any(map(_LOOKS.search, (*subcaptions, *(edit.names or _names(subject.readings)))))
    return False


def names_remain(subject: Subject, edited: Edited, pdfs: Sequence[bytes]) -> bool:
    """After a legend's removal: whether any series' name is still in the image, or may be in a part not read."""
    unread = (
        (reading.status != "read" and pdf is None) or reading.status == "partial"
        for reading, pdf in zip(edited.readings, edited.pdfs, strict=True)
    )
    if len(subject.vectors) < sum(graphic.box is not None for graphic in subject.graphics) or any(unread):
        return True
    texts = [graphic.subcaption or "" for graphic in subject.graphics]
    for graphic, pdf, new in zip(subject.vectors, pdfs, edited.pdfs, strict=True):
        assert graphic.view
        texts += [run.text for run in load_page(new or pdf, graphic.view).texts]
    return bool(_names(edited.readings)) or _mentions(texts, _names(subject.readings))
