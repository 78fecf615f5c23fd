"""An lmms-eval task for each split, and the functions that it calls.

Published tasks name these functions, so they keep their names and their module.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from string import Template
from typing import Any

import msgspec
from PIL import Image

from chartmine.export.formats.shared import prompt_of, task_name
from qa_generation.answers import Key, matches, parse
from storage.records.ids import content_id
from storage.versions import QuestionRow, Version

_TASK = Template(Path(__file__).with_name("lmms_eval.yaml").read_text(encoding="utf-8"))
_SCORES = ("accuracy", "unparsed")


def write(version: Version, folder: Path) -> None:
    for split in version.manifest.splits:
        hidden = split == "test" and version.manifest.hidden_keys
        metrics = [
            f"  - metric: {name}\n    aggregation: !function {__name__}.{'submit' if hidden else 'mean'}\n"
            f"    higher_is_better: {json.dumps(name != 'unparsed')}"
            for name in (("submission",) if hidden else _SCORES)
        ]
        task = _TASK.substitute(
            task=task_name(version, split),
            split=split,
            files=json.dumps([f"../{file.path}" for file in version.manifest.shards(split)]),
            module=__name__,
            metrics="\n".join(metrics),
        )
        (folder / f"{split}.yaml").write_bytes(task.encode())


def _row(doc: Mapping[str, Any]) -> QuestionRow:
    return msgspec.convert({**doc, "image": None}, QuestionRow)


def doc_to_visual(doc: Mapping[str, Any]) -> list[Image.Image]:
    return [doc["image"].convert("RGB")]


def doc_to_text(doc: Mapping[str, Any], lmms_eval_specific_kwargs: object = None) -> str:
    return prompt_of(_row(doc))


def doc_to_target(doc: Mapping[str, Any]) -> str:
    return doc["answer"] or ""


def process_results(doc: Mapping[str, Any], results: Sequence[str]) -> dict[str, object]:
    """A response that gives no one answer is wrong, and never guessed at. An open answer in words needs a judge."""
    row, response = _row(doc), results[0]
    if row.answer is None:
        return {"submission": {"question_id": row.question_id, "response": response}}
    if row.format == "open" and row.origin != "computed" and row.tolerance is None and row.answerable:
        return {}
    key = Key.of(row.as_question())
    parsed = parse(response, key)
    return {"accuracy": float(matches(parsed, key)), "unparsed": float(parsed is None)}


def mean(results: Sequence[float]) -> float:
    return fmean(results)


def submit(results: Sequence[Mapping[str, str]], args: Any) -> None:
    """lmms-eval passes its command line to a function with a parameter of this name."""
    folder = Path(getattr(args, "output_path", None) or ".", "submissions")
    folder.mkdir(parents=True, exist_ok=True)
    lines = "".join(json.dumps(result) + "\n" for result in results)
    (folder / f"chartmine-{content_id(results)[:8]}.jsonl").write_text(lines, encoding="ascii")
