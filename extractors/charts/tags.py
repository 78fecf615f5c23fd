"""Names series from the texts that stand in for a legend: in their colours, or at their ends."""

from collections.abc import Sequence

from extractors.charts.looks import color_of, is_grey, same_color
from extractors.charts.marks.trace import Trace
from extractors.charts.notes import could_be_name
from extractors.page import Text, boxes

END_GAP = (-0.2, 1.6)
"""Ems from the end of a line to the start of its tag."""
LEVEL = 0.5
"""Ems by which a tag may be above or below the end of its line."""
CLEAR = 0.5
"""Ems by which any other line must end farther from the tag's level."""


def tagged_names(traces: Sequence[Trace], notes: Sequence[Text]) -> list[str | None]:
    """Tags count only if each series has one, since a lone text is as likely a remark."""
    words = [note for note in notes if could_be_name(note.text)]
    for find in (_in_color, _at_end):
        tags = [find(trace, traces, words) for trace in traces]
        names = [found[0].text for found in tags if len(found) == 1]
        if len(set(names)) == len(traces) > 1:
            return [*names]
    return [None] * len(traces)


def _in_color(trace: Trace, traces: Sequence[Trace], notes: Sequence[Text]) -> list[Text]:
    hue = color_of(trace.look)
    if not hue or all(is_grey(color_of(other.look)) for other in traces):
        return []
    return [note for note in notes if same_color(note.color, hue)]


def _at_end(trace: Trace, traces: Sequence[Trace], notes: Sequence[Text]) -> list[Text]:
    if not trace.look.line:
        return []
    x, y = trace.spots[-1]
    ends = [other.spots[-1] for other in traces if other is not trace]
    found = []
    for note in notes:
        level, em = boxes.centre(note.box)[1], note.size
        rivals = [end for end in ends if END_GAP[0] * em <= note.box[0] - end[0] <= END_GAP[1] * em]
        if (
            END_GAP[0] * em <= note.box[0] - x <= END_GAP[1] * em
            and abs(level - y) <= LEVEL * em
            and all(abs(level - end[1]) >= abs(level - y) + CLEAR * em for end in rivals)
        ):
            found.append(note)
    return found
