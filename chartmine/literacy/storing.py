"""Adding a seed's test to the lake: a generated paper, and the two exams that the experiments put."""

from collections.abc import Sequence
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from random import Random

import msgspec
from msgspec import structs

from chartmine.evaluation.exams import Blueprint, Exam, register
from chartmine.evaluation.exams.packet import pack
from chartmine.literacy.charts import sheets
from chartmine.literacy.drawing import draw
from chartmine.literacy.experiments import exam_name
from chartmine.literacy.items import BY_TEMPLATE, ITEMS
from chartmine.literacy.records import Sheet
from chartmine.literacy.rows import Rows, rows_of
from qa_generation.answers.putting import Instructions
from storage.files import LakeError
from storage.lake import Attempt, Lake
from storage.lake.repair import REDO
from storage.records.figures import Paper
from storage.records.ids import content_id
from storage.records.work import Unit
from storage.versions import Picture, QuestionRow, VersionError
from storage.versions import register as versions

_STAGE = "literacy"
_LICENSE = "http://creativecommons.org/publicdomain/zero/1.0/"


def _instructions() -> Instructions:
    """They ask for a guess, and offer no way to abstain."""
    files = Path(__file__).with_name("prompts").glob("*.txt")
    return Instructions(**{file.stem: file.read_text(encoding="utf-8").strip() for file in files})


def _exam_rows(paper: Paper, sheet: Sheet, rows: Rows, png: bytes) -> list[QuestionRow]:
    """A statement becomes a choice between True and False, so that their order can be counterbalanced."""
    picture = Picture(png, Path(rows.figure.image_path or "").name)
    shared = {
        "figure_number": rows.figure.number,
        "caption": None,
        "context": (),
        "kind": "data_chart",
        "chart_types": rows.reading.chart_types,
        "altered": False,
        "split": "test",
        "paper_version": None,
        "image_sha256": Path(picture.path).stem,
        "review_state": "unreviewed",
        "format": "choice",
        "replaces": (),
        **dict.fromkeys(("image", "canary", "checks", "edit", "effect")),
    }
    found = []
    for question, ask in zip(rows.questions, sheet.asks, strict=True):
        evidence = msgspec.json.encode(question.evidence).decode()
        own = {"options": ask.options, "tolerance": ask.tolerance, "evidence": evidence}
        fields = structs.asdict(paper) | structs.asdict(question) | shared | own
        found.append(structs.replace(msgspec.convert(fields, QuestionRow), image=picture))
    return found


def _drawn(lake: Lake, paper: Paper, some: Sequence[Sheet]) -> tuple[list[Rows], list[QuestionRow]]:
    records, questions = [], []
    for sheet in some:
        drawn = draw(sheet.chart)
        records.append(rows_of(paper.paper_id, sheet, drawn, lake.blobs.put(drawn.png, ".png")))
        questions += _exam_rows(paper, sheet, records[-1], drawn.png)
    return records, questions


def _freeze(lake: Lake, name: str, seed: int, rows: Sequence[QuestionRow]) -> None:
    rows = Random(name).sample(rows, len(rows))
    packet, items, files = pack(rows, _instructions())
    exam = Exam(
        name=name,
        version=exam_name(seed),
        blueprint=Blueprint(seed=seed, choice=len(rows), true_false=0, open=0, allow_related=True),
        packet=packet,
        items=tuple(items),
        rows=tuple(structs.replace(row, image=row.image and Picture(None, row.image.path)) for row in rows),
    )
    if register.find(lake.location, name) not in (None, exam):
        raise VersionError(f"exam {name} exists with other questions or pixels: pass another --seed")
    register.add(lake.location, exam, files)


def _whole(lake: Lake, name: str) -> bool:
    exam = register.find(lake.location, name)
    try:
        return bool(exam and register.packet_files(lake.location, exam))
    except VersionError:
        return False


def _check_free(lake: Lake, names: Sequence[str], paper: Paper | None) -> None:
    if paper and not paper.generated:
        raise LakeError(f"the lake has a real paper named {paper.paper_id}: pass another --seed")
    for name in names:
        exam = register.find(lake.location, name)
        foreign = exam and any(row.template not in BY_TEMPLATE for row in exam.rows)
        if foreign or versions.find(lake.location, name):
            raise LakeError(f"the lake has another exam or a version named {name}: pass another --seed")


def add_test(lake: Lake, seed: int) -> bool:
    """False if the lake had it whole. A test in a lake never changes, also when a later release draws another."""
    paper_id, nameless = names = exam_name(seed), exam_name(seed, anonymous=True)
    with lake.snapshot(Paper) as snapshot:
        known = next(iter(snapshot.by_paper(Paper, [paper_id])[paper_id]), None)
        last = next(iter(snapshot.by_paper(Unit, [paper_id], stage=_STAGE)[paper_id]), None)
    stored = last is not None and last.key != REDO
    if stored and all(_whole(lake, name) for name in names):
        return False
    _check_free(lake, names, known)
    named = sheets(seed)
    paper = Paper(
        paper_id,
        sha256(msgspec.json.encode(named)).hexdigest(),
        title=f"Visualization literacy test, seed {seed}",
        license=_LICENSE,
        generated=True,
    )
    records, questions = _drawn(lake, paper, named)
    stripped = {item.chart_type for item in ITEMS if item.anonymous}
    _, twins = _drawn(
        lake, paper, [s for s in sheets(seed, anonymous=True) if s.chart.chart_type in stripped]
    )
    families = {row.template: row.family_id for row in questions}
    _freeze(lake, paper_id, seed, questions)
    _freeze(lake, nameless, seed, [structs.replace(row, family_id=families[row.template]) for row in twins])
    if not stored:
        made = (
            paper,
            *(r for one in records for r in (one.figure, one.graphic, one.reading, *one.questions)),
        )
        unit = Unit(
            paper_id=paper_id,
            stage=_STAGE,
            key=paper.source_sha256,
            generation=last.generation + 1 if last else 1,
            output_hash=content_id(made),
            failed=False,
            troubled=False,
            waiting_for=(),
            origin=f"{_STAGE}:{seed}",
            finished_at=datetime.now(UTC),
        )
        lake.commit([Attempt(unit, made)])
    return True
