import shutil

import pytest
from msgspec.structs import replace

from benchmarks.diagrams import PROGRAMS, invent
from benchmarks.flowcharts import grade, trial
from extractors.reading import read_graphics


@pytest.mark.parametrize("program", PROGRAMS)
def test_random_graphs_are_read_back_with_nothing_wrong(program):
    needs = PROGRAMS[program].needs
    if needs and not shutil.which(needs):
        pytest.skip(f"{needs} is not installed")
    grades = trial(program, range(10))
    assert [one for one in grades if one.wrong] == []
    assert sum(one.reason is None for one in grades) >= 9


def test_grade_finds_a_reversed_edge_and_a_missing_one():
    diagram = invent(4)
    (reading,) = read_graphics(PROGRAMS["matplotlib"].draw([diagram]))
    edges = reading.graph.edges
    reversed_edges = tuple(replace(edge, source=edge.target, target=edge.source) for edge in edges)
    assert not grade(diagram, reading).wrong
    for spoilt in (reversed_edges, edges[1:]):
        assert grade(diagram, replace(reading, graph=replace(reading.graph, edges=spoilt))).wrong
