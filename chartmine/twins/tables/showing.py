"""A twin test in one condition, as the evaluation runner takes it."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import structs

from chartmine.twins.tables.cases import Case
from chartmine.twins.tables.marking import Shown
from chartmine.twins.tables.ocr import Transcript, transcribe
from chartmine.twins.tables.packet import TwinTest
from chartmine.twins.tables.wording import as_markdown
from qa_generation.answers.putting import Instructions
from storage.records.ids import content_id
from storage.versions import Picture, QuestionRow, VersionError
from storage.versions.manifest import encode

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
