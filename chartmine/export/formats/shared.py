"""What several formats need: images as files, and a question as a prompt."""

from msgspec import structs

from qa_generation.answers.putting import put
from storage.versions import Picture, QuestionRow, Version


def image_file(picture: Picture, version: Version) -> str:
    """Its path from the version's folder. It is written once for all rows and formats."""
    path = version.folder / picture.in_lake
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture.data or b"")
    return picture.in_lake


def prompt_of(row: QuestionRow) -> str:
    """As chartmine itself asks. The caption and context are shown only if the question needs them."""
    question = structs.replace(row, answer="", evidence=None, checks=None).as_question()
    if row.needs == "image":
        return put(question).text
    return put(question, caption=row.caption, context=row.context).text


def task_name(version: Version, split: str) -> str:
    return f"chartmine_{version.manifest.name}_{split}"
