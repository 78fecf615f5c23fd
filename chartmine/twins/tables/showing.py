"""A twin test in one condition, as the evaluation runner takes it, and the record of what was submitted."""

import hashlib
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct, structs

from chartmine.evaluation.exams.folders import listed
from chartmine.evaluation.running.register import stored_answers
from chartmine.evaluation.running.trials import trials
from chartmine.twins.tables.cases import Case
from chartmine.twins.tables.marking import Shown
from chartmine.twins.tables.ocr import Transcript, transcribe
from chartmine.twins.tables.packet import TwinTest
from chartmine.twins.tables.wording import as_markdown
from qa_generation.answers.putting import Instructions
from storage.lake import Lake
from storage.records.evaluations import Evaluation
from storage.records.ids import content_id
from storage.versions import Picture, QuestionRow, VersionError
from storage.versions.manifest import File, encode
from vision_models import Profile
from vision_models.prompt import prepare

_NULLS: dict[str, Any] = dict.fromkeys(QuestionRow.__struct_fields__)
_BLANK = structs.replace(
    QuestionRow(**_NULLS),
    **dict.fromkeys(("figure_id", "family_id", "answer", "origin"), ""),
    **dict.fromkeys(("options", "context"), ()),
    format="open",
    needs="image",
    skill="reasoning",
    category="compositional_reasoning",
)
"""An open question of no paper."""


def transcript(test: TwinTest, case: Case, *, make: bool = False) -> Transcript | None:
    """What OCR made of a case's image. It is made once, and kept beside the packet."""
    path = f"{test.folder}/ocr/{case.case_id}.json"
    if not test.lake.exists(path):
        if not make:
            return None
        test.lake.write(path, encode(transcribe(test.image(case), case.scene.chart)))
    try:
        return msgspec.json.decode(test.lake.read(path), type=Transcript)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise VersionError(f"{test.lake.join(path)} is damaged ({error}): delete it") from error


class Showing:
    def __init__(self, test: TwinTest, shown: Shown) -> None:
        self.test, self.shown = test, shown
        # The charts of one table have one table of final values, which must not count twice.
        first = {case.table: case.family_id for case in reversed(test.cases)}
        self.cases = [one for one in test.cases if shown != "table" or one.family_id == first[one.table]]
        self._texts = {case.case_id: self._text(case) for case in self.cases}

    def _text(self, case: Case) -> str:
        request = self.test.requests[case.case_id]
        if self.shown == "image":
            return request.question
        read = transcript(self.test, case, make=True) if self.shown == "ocr" else None
        return f"{as_markdown(read.sheet) if read else request.table}\n\n{request.question}"

    def text(self, case: Case) -> str:
        """The question, after the table if there is one."""
        return self._texts[case.case_id]

    @property
    def name(self) -> str:
        return self.test.name if self.shown == "image" else f"{self.test.name}-{self.shown}"

    @property
    def questions_id(self) -> str:
        return content_id(self.test.name, self.test.packet, self.shown, self._texts)

    @property
    def instructions(self) -> Instructions:
        return self.test.packet.instructions

    @property
    def origin(self) -> dict[str, Any]:
        return {"version": self.test.name, "twin_test": self.shown}

    def rows(self, *, images: bool = False) -> Iterator[QuestionRow]:
        """They hold what is shown and no key, since `marking` scores them."""
        for case in self.cases:
            image = Picture(self.test.image(case), case.case_id) if images and self.shown == "image" else None
            yield structs.replace(
                _BLANK,
                question_id=case.case_id,
                paper_id=self.test.name,
                image=image,
                question=self.text(case),
            )


class _Submitted(Struct, frozen=True):
    case_id: str
    system: str
    text: str
    images: tuple[File, ...]
    responses: list[str]


class _Record(Struct, frozen=True):
    evaluation: Evaluation
    requests: list[_Submitted]


def record(lake: Lake, showing: Showing, evaluation: Evaluation) -> None:
    """Keeps the model's id and settings, each request after its profile's resizing, and the responses."""
    profile, answers = msgspec.convert(evaluation.profile, Profile), stored_answers(lake, evaluation)
    folder, requests = showing.test.folder, []
    for row in showing.rows(images=True):
        sent = prepare(next(trials(row, evaluation.condition)).request(showing.instructions), profile)
        images = {f"submitted/{hashlib.sha256(data).hexdigest()}.png": data for data in sent.images}
        for path, data in images.items():
            lake.location.write(f"{folder}/{path}", data)
        responses = [answers[slot].response for slot in sorted(answers) if slot[0] == row.question_id]
        requests.append(_Submitted(row.question_id, sent.system, sent.text, listed(images), responses))
    lake.location.write(
        f"{folder}/models/{evaluation.evaluation_id}.json", encode(_Record(evaluation, requests))
    )
