"""A person sits an exam. Their answers are a draft, which they may change, until they hand it in."""

import msgspec
from msgspec import Struct, structs

from chartmine.evaluation.exams import Exam
from chartmine.evaluation.running.questions import Questions
from chartmine.evaluation.running.register import Examinee, enrol, evaluations, outline
from chartmine.evaluation.running.trials import trials
from storage.files import Location
from storage.lake import Lake
from storage.records.evaluations import Condition
from storage.records.ids import content_id
from storage.versions.manifest import FORMAT_VERSION, decode

_DRAFTS = "exam-drafts"


class Reply(Struct, frozen=True):
    response: str = ""
    """Empty: not answered."""
    seconds: float = 0


class Script(Struct, frozen=True):
    """What one person has written on one exam."""

    replies: dict[str, Reply] = {}
    """By the packet's question id."""
    evaluation: str | None = None
    """Its name, once the script is handed in."""
    format_version: int = FORMAT_VERSION


def _path(exam: Exam, person: str) -> str:
    return f"{_DRAFTS}/{content_id(exam.name, exam.packet.packet_id, person)}.json"


def script_of(lake: Location, exam: Exam, person: str) -> Script:
    path = _path(exam, person)
    return decode(lake.read(path), Script, lake.join(path)) if lake.exists(path) else Script()


def keep(lake: Location, exam: Exam, person: str, script: Script) -> Script:
    lake.write(_path(exam, person), msgspec.json.encode(script))
    return script


def hand_in(lake: Lake, exam: Exam, person: str) -> Script:
    """A question that was left blank gets an empty response, which is wrong. After a kill halfway, call it again."""
    script = script_of(lake.location, exam, person)
    evaluation = outline(lake, Examinee("person", person), Questions(lake.location, exam), Condition())
    if all(one.evaluation_id != evaluation.evaluation_id for one in evaluations(lake)):
        replies = (script.replies.get(item.question_id, Reply()) for item in exam.items)
        lake.append(
            [
                trial.answered(evaluation.evaluation_id, reply.response, seconds=reply.seconds or None)
                for row, reply in zip(exam.rows, replies, strict=True)
                for trial in trials(row, evaluation.condition)
            ]
        )
        enrol(lake, evaluation)
    return keep(lake.location, exam, person, structs.replace(script, evaluation=evaluation.name))
