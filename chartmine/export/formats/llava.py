"""LLaVA's training data: a JSON list of conversations, each about one image."""

import json
import re
from pathlib import Path
from string import ascii_uppercase

from chartmine.export.formats.shared import image_file, prompt_of
from storage.versions import QuestionRow, Row, TableRow, Version

# LLaVA puts the image wherever it finds the first, and ends a turn at the others.
_TOKENS = re.compile(r"<(?=(?:image|/?s|\|\w+\|)>)")


def _exchange(row: Row) -> tuple[str, str | None]:
    if isinstance(row, QuestionRow):
        lettered = dict(zip(row.options, ascii_uppercase, strict=False))
        return prompt_of(row), row.answer and f"Answer: {lettered.get(row.answer, row.answer)}"
    if isinstance(row, TableRow):
        return "Write what this figure shows as a CSV table.", row.table
    return "Write a caption for this figure.", row.caption


def write(version: Version, folder: Path) -> None:
    """The files are ASCII, since LLaVA opens them in the locale's encoding. Hidden keys leave nothing to train on."""
    for split in version.manifest.splits:
        if split == "test" and version.manifest.hidden_keys:
            continue
        with (folder / f"{split}.json").open("w", encoding="ascii", newline="") as file:
            file.write("[")
            for number, row in enumerate(version.rows(split)):
                assert row.image
                asked, reply = (_TOKENS.sub("< ", text or "") for text in _exchange(row))
                sample = {
                    "id": getattr(row, row.ID),
                    "image": image_file(row.image, version),
                    "conversations": [
                        {"from": "human", "value": f"<image>\n{asked}"},
                        {"from": "gpt", "value": reply},
                    ],
                    **{name: getattr(row, name) for name in ("paper_id", "license", "altered", "canary")},
                }
                file.write(("," if number else "") + "\n" + json.dumps(sample))
            file.write("\n]\n")
