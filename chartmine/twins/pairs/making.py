"""From the names of evaluations, exams, versions and twin tests to their report."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from chartmine.errors import UsageError
from chartmine.evaluation import report as reports
from chartmine.evaluation.report.marking import Sitting
from chartmine.evaluation.running import evaluations, find_evaluation
from chartmine.twins.pairs.real import real_result
from chartmine.twins.pairs.records import Report
from chartmine.twins.pairs.tabled import model_result, responder_results, transcription
from chartmine.twins.tables.packet import TwinTest, has_test, open_test
from storage.lake import Lake
from storage.records.evaluations import Evaluation


class Made(Struct, frozen=True):
    report: Report
    sittings: list[Sitting]
    tests: list[TwinTest]

    def images(self, question_ids: Collection[str]) -> dict[str, bytes]:
        drawn = {one.case_id: test.image(one) for test in self.tests for one in test.cases}
        return drawn | reports.images(self.sittings, question_ids)


def _named(lake: Lake, name: str, known: Sequence[Evaluation]) -> list[Evaluation]:
    found = [one for one in known if (one.exam or one.version) == name]
    return found if found or has_test(lake.location, name) else [find_evaluation(known, name)]


def make_report(
    lake: Lake, names: Sequence[str], *, responders: bool = False, against: str | None = None
) -> Made:
    """No names: every evaluation. A twin test that no model has taken shows the built-in responders."""
    known = evaluations(lake)
    listed = [one for name in names for one in _named(lake, name, known)] if names else known
    chosen = {one.evaluation_id: one for one in listed}.values()
    taken = [one.version for one in chosen if one.twin_test]
    wanted = dict.fromkeys((*taken, *(name for name in names if has_test(lake.location, name))))
    tests = {name: open_test(lake.location, name) for name in wanted}
    sat = reports.sittings(lake, [one.evaluation_id for one in chosen if not one.twin_test], against=against)
    results = [real_result(one) for one in sat]
    for name, test in tests.items():
        results += [model_result(lake, test, one) for one in chosen if one.twin_test and one.version == name]
        results += responder_results(test) if responders or name not in taken else ()
    paired = {one.examinee for one in results if one.pairs or one.incomplete}
    if not paired:
        raise UsageError(
            f"{'they have' if names else 'the evaluations have'} no pairs: see `chartmine twins exam` and "
            "`chartmine twins test`"
        )
    results = [one for one in results if names or one.examinee in paired]
    read = tuple(filter(None, map(transcription, tests.values())))
    return Made(Report(results=tuple(results), transcriptions=read), sat, list(tests.values()))
