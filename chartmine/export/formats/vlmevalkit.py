"""VLMEvalKit's custom datasets: TSV with base64 images, which it reads with pandas' defaults."""

import base64
import csv
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from string import ascii_uppercase

from chartmine.export.formats.shared import task_name
from storage.records.questions import UNDETERMINED
from storage.versions import QuestionRow, Version

# pandas reads these as missing, and VLMEvalKit then drops the option.
_MISSING = frozenset(
    {
        "#N/A",
        "#N/A N/A",
        "#NA",
        "-1.#IND",
        "-1.#QNAN",
        "-NaN",
        "-nan",
        "1.#IND",
        "1.#QNAN",
        "<NA>",
        "N/A",
        "NA",
    }
    | {"NULL", "NaN", "None", "n/a", "nan", "null", "TRUE", "FALSE", "true", "false"}
)
_NO_BREAK_SPACE = "\u00a0"
_CARRIED = (
    "question_id",
    "paper_id",
    "format",
    "category",
    "split",
    "review_state",
    "license",
    "altered",
    "canary",
)


def _kept(text: str) -> str:
    """A space that pandas does not strip keeps `None` from vanishing, and `0.40` or `007` from changing."""
    try:
        changes = text not in (str(float(text)), str(int(float(text))))
    except (ValueError, OverflowError):
        changes = text in _MISSING
    return text + _NO_BREAK_SPACE if changes else text


def _options(row: QuestionRow) -> tuple[str, ...]:
    return ("True", "False", UNDETERMINED) if row.format == "true_false" else row.options


def _cells(row: QuestionRow) -> dict[str, object]:
    options = dict(zip(ascii_uppercase, _options(row), strict=False))
    letters = {option: letter for letter, option in options.items()}
    words = "\n".join((row.caption or "", *row.context)) if row.needs == "image_and_text" else ""
    return {
        **{name: getattr(row, name) for name in _CARRIED},
        **{letter: _kept(option) for letter, option in options.items()},
        "question": _kept(row.question),
        "hint": _kept(words),
        "answer": row.answer and letters.get(row.answer, _kept(row.answer)),
        "tolerance": row.tolerance,
    }


def _write_file(rows: Iterable[QuestionRow], header: list[str], path: Path) -> None:
    """An image is written once. Its other rows hold the index of the first, as VLMEvalKit allows."""
    first: dict[str, int] = {}
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, header, delimiter="\t", extrasaction="ignore")
        writer.writeheader()
        for index, row in enumerate(rows):
            assert row.image and row.image.data
            shown = first.setdefault(row.image.path, index)
            image = base64.b64encode(row.image.data).decode() if shown == index else shown
            writer.writerow({"index": index, "image": image, **_cells(row)})


def write(version: Version, folder: Path) -> None:
    """VLMEvalKit takes a file with the columns A and B for multiple choice, so open questions go apart."""
    most = max(len(one) for batch in version.batches(["options"]) for one in batch["options"].to_pylist())
    for split in version.manifest.splits:
        hidden = split == "test" and version.manifest.hidden_keys
        for is_open in (False, True):
            rows = (row for row in version.questions(split) if (row.format == "open") == is_open)
            keys = [] if hidden else ["answer", "tolerance"] if is_open else ["answer"]
            letters = "" if is_open else ascii_uppercase[: max(most, 3)]
            header = ["index", "question", "hint", *letters, *keys, *_CARRIED, "image"]
            if first := next(rows, None):
                name = task_name(version, split) + "_open" * is_open
                _write_file(chain([first], rows), header, folder / f"{name}.tsv")
