"""The pairs of a twin test, for a model's stored answers and for the built-in responders."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from chartmine.evaluation.report.estimates import Observation, Rate, rate
from chartmine.evaluation.report.results import usage
from chartmine.evaluation.running.register import stored_answers
from chartmine.twins.pairs.records import Attempt, Half, Pair, Result, Transcription
from chartmine.twins.pairs.tally import Tally, all_right
from chartmine.twins.tables.cases import Case
from chartmine.twins.tables.marking import Shown, mark
from chartmine.twins.tables.ocr import grade
from chartmine.twins.tables.packet import TwinTest
from chartmine.twins.tables.responders import READER, RESPONDERS, reply
from chartmine.twins.tables.showing import Showing, transcript
from chartmine.twins.tables.wording import sheet_of
from storage.lake import Lake
from storage.records.evaluations import Answer, Evaluation
from storage.versions import VersionError

_CONDITIONS: dict[Shown, str] = {"image": "image", "table": "table", "ocr": "OCR"}


def _attempt(case: Case, shown: Shown, response: str, repeat: int = 0, cut_off: bool = False) -> Attempt:
    marks = mark(response, case.key(shown))
    return Attempt(
        repeat=repeat,
        response=response,
        right=marks.passed,
        read_as=marks.selected,
        cut_off=cut_off,
        fields={str(field): str(verdict) for field, verdict in marks.verdicts.items()},
    )


def _result(
    showing: Showing,
    examinee: str,
    attempts: Mapping[str, Sequence[Attempt]],
    evaluation: Evaluation | None = None,
    answers: Sequence[Answer] = (),
) -> Result:
    """`attempts` are by case, for the cases that have all theirs."""
    pictured = showing.shown == "image"
    halves = {
        case.case_id: Half(
            question_id=case.case_id,
            question=showing.text(case),
            key=reply(sheet_of(case.scene), case.scene.topic.pick, pictured=pictured),
            chance=0,
            attempts=tuple(attempts[case.case_id]),
        )
        for case in showing.cases
        if case.case_id in attempts
    }
    pairs = [
        Pair(
            paper_id=case.table,
            family_id=case.family_id,
            edit=case.edit,
            effect=case.effect,
            chart_types=() if showing.shown == "table" else (case.scene.chart,),
            original=case.family_id,
            twin=case.case_id,
            passed=all_right(halves[case.family_id], halves[case.case_id]),
        )
        for case in showing.cases
        if case.effect and case.case_id in halves and case.family_id in halves
    ]
    return Result(
        examinee=examinee,
        evaluation=evaluation,
        subject=f"twin test {showing.test.name}",
        condition=_CONDITIONS[showing.shown],
        real=False,
        untouched=Rate(),
        incomplete=sum(1 for case in showing.cases if case.effect) - len(pairs),
        unpaired=0,
        usage=usage(answers),
        **Tally(pairs, halves).measures(),
    )


def model_result(lake: Lake, test: TwinTest, evaluation: Evaluation) -> Result:
    assert evaluation.twin_test
    showing, stored = Showing(test, evaluation.twin_test), stored_answers(lake, evaluation)
    if showing.questions_id != evaluation.questions_id:
        raise VersionError(f"twin test {test.name} no longer holds the questions of {evaluation.name}")
    attempts = {}
    for case in showing.cases:
        given = [
            one for repeat in range(evaluation.repeats) if (one := stored.get((case.case_id, 0, repeat)))
        ]
        if len(given) == evaluation.repeats:
            attempts[case.case_id] = [
                _attempt(case, showing.shown, one.response, one.repeat, one.finish == "truncated")
                for one in given
            ]
    return _result(showing, evaluation.examinee, attempts, evaluation, list(stored.values()))


def responder_results(test: TwinTest) -> Iterator[Result]:
    """Each on the images. The one that reads the data also gets the OCR tables, which tests that whole path."""
    scenes, showing = {case.case_id: case.scene for case in test.cases}, Showing(test, "image")
    for name, respond in RESPONDERS.items():
        said = {
            one.case_id: [_attempt(one, "image", respond(one.scene, scenes[one.family_id]))]
            for one in test.cases
        }
        yield _result(showing, name, said)
    after_ocr = {
        case.case_id: [_attempt(case, "ocr", reply(read.sheet, case.scene.topic.pick, pictured=False))]
        for case in test.cases
        if (read := transcript(test, case))
    }
    if len(after_ocr) == len(test.cases):
        yield _result(Showing(test, "ocr"), READER, after_ocr)


def transcription(test: TwinTest) -> Transcription | None:
    """None until OCR has been run."""
    parts = defaultdict(list)
    for case in test.cases:
        if read := transcript(test, case):
            grades = grade(read.sheet, case.scene)
            for part, right in (grades | {"all": all(grades.values())}).items():
                parts[part].append(Observation(case.table, right))
    return (
        Transcription(f"twin test {test.name}", {part: rate(parts[part]) for part in parts})
        if parts
        else None
    )
