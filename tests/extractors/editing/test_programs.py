"""Edits random figures from each program that is installed."""

import pytest

from benchmarks import diagrams
from benchmarks.known.programs import PROGRAMS
from benchmarks.known.trials import charts_for, run_trials
from extractors.editing import Edited, Editor, candidate_edits
from storage.records.geometry import PageView
from tests.extractors.drawing import by_name, read_pdf

QUICK = ("r", "gnuplot")


def first_verified(editor, kind):
    edits = [edit for edit in candidate_edits(editor.readings, "") if edit.kind == kind]
    tried = ((edit, editor.apply(edit)) for edit in edits)
    return next((edit, result) for edit, result in tried if isinstance(result, Edited))


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name not in QUICK)) for name in PROGRAMS]
)
def test_legends_of_each_program_are_swapped(name, tmp_path):
    if not PROGRAMS[name].installed():
        pytest.skip(f"{name} is not installed")
    keyed = [
        chart
        for chart in charts_for(name, 0, 20, ["line", "bar"])
        if chart.legend != "none" and len(chart.plots[0].series) > 1 and not chart.plots[0].y2
    ]
    trials = [trial for trial in run_trials(name, keyed[:2], tmp_path) if trial.whole]
    assert trials
    for trial in trials:
        edit, result = first_verified(Editor([(trial.file.read_bytes(), PageView())]), "legend_swap")
        before, after = by_name(trial.reading.panels[0]), by_name(read_pdf(result.pdfs[0]).panels[0])
        assert [after[one] for one in edit.names] == [before[one] for one in edit.names[::-1]]


def test_boxes_of_a_tikz_picture_are_swapped():
    if not PROGRAMS["pgfplots"].installed():
        pytest.skip("TeX is not installed")
    editor = Editor(diagrams.tikz([diagrams.invent(1)]))
    edit, result = first_verified(editor, "node_swap")
    before, after = ({n.text: n.bbox for n in r[0].graph.nodes} for r in (editor.readings, result.readings))
    assert [after[one] for one in edit.names] == [before[one] for one in edit.names[::-1]]
