"""The part of an exam that is handed out. Nothing in it is made from a key, a lake's id or a file's name."""

from collections.abc import Sequence
from io import BytesIO

import msgspec
from msgspec import Struct, structs

from chartmine.evaluation.exams.folders import listed
from qa_generation.answers.putting import Instructions, put
from storage.records.failures import Refusal
from storage.records.ids import content_id
from storage.records.questions import Format
from storage.versions import QuestionRow, VersionError
from storage.versions.manifest import FORMAT_VERSION, File, encode
from vision_models.pictures import on_white

PACKET, QUESTIONS = "packet.json", "questions.jsonl"
POINTS: dict[Format, int] = {"choice": 1, "true_false": 1, "open": 5}
# Enough that responses to one packet are not taken for another's.
_PREFIX_HEX_DIGITS = 6


class Item(Struct, frozen=True, kw_only=True):
    question_id: str
    """The packet's own: a hash of what all its items show, and this one's number."""
    format: Format
    points: int
    image: str
    """A path from the packet's folder."""
    question: str
    options: tuple[str, ...]
    caption: str | None
    """It and the context are here only if the question needs them."""
    context: tuple[str, ...]
    system: str
    prompt: str


class Packet(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    instructions: Instructions
    canary: str | None
    files: tuple[File, ...]

    @property
    def packet_id(self) -> str:
        return content_id(self)


def _bare(row: QuestionRow) -> bytes:
    """The same pixels as a PNG, without the text, EXIF data or profile that the file may carry."""
    assert row.image and row.image.data
    try:
        flat = on_white(row.image.data)
    except Refusal:
        raise VersionError(f"the image of figure {row.figure_number} of {row.paper_id} is damaged") from None
    file = BytesIO()
    flat.save(file, "PNG")
    return file.getvalue()


def _item(row: QuestionRow, number: str, instructions: Instructions) -> Item:
    caption, context = (row.caption, row.context) if row.needs == "image_and_text" else (None, ())
    request = put(row.as_question(), caption=caption, context=context, instructions=instructions)
    return Item(
        question_id=number,
        format=row.format,
        points=POINTS[row.format],
        image=f"images/{number}.png",
        question=row.question,
        options=row.options,
        caption=caption,
        context=context,
        system=request.system,
        prompt=request.text,
    )


def pack(
    rows: Sequence[QuestionRow], instructions: Instructions | None = None
) -> tuple[Packet, list[Item], dict[str, bytes]]:
    """The packet, its items, and every file by its path. The rows come with their images, in the exam's order."""
    instructions, width = instructions or Instructions(), len(str(len(rows)))
    items = [_item(row, f"{number:0{width}}", instructions) for number, row in enumerate(rows, 1)]
    bare = {image: _bare(row) for image, row in {row.image: row for row in rows}.items()}
    files = {item.image: bare[row.image] for item, row in zip(items, rows, strict=True)}
    prefix = content_id(items, listed(files))[:_PREFIX_HEX_DIGITS]
    # The letter keeps a spreadsheet from reading an id as a number or a date.
    items = [structs.replace(item, question_id=f"x{prefix}-{item.question_id}") for item in items]
    files[QUESTIONS] = msgspec.json.Encoder().encode_lines(items)
    packet = Packet(instructions=instructions, canary=rows[0].canary, files=listed(files))
    return packet, items, files | {PACKET: encode(packet)}
