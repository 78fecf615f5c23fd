"""A vision model's opinion on a graphic that the head is unsure of."""

from pathlib import Path
from typing import get_args

import msgspec
from msgspec import Struct

from storage.records.failures import Cause, Problem
from storage.records.figures import ChartType, Classification, Kind, Opinion
from vision_models import Request, Response

_PROMPT = Path(__file__).with_suffix(".md").read_text(encoding="utf-8")
# Enough to tell what a figure is about. A caption has no bound of its own, and tokens cost money.
_MAX_CAPTION_CHARACTERS = 1500
_ANSWER_TOKENS = 30


class _Answer(Struct, frozen=True, forbid_unknown_fields=True):
    kind: Kind
    chart_types: list[ChartType]
    sure: bool


def request_for(image: bytes, caption: str, subcaption: str | None) -> Request:
    captions = {"figure_caption": caption, "picture_caption": subcaption or ""}
    schema = {
        "type": "object",
        "properties": {
            "kind": {"type": "string", "enum": list(get_args(Kind))},
            "chart_types": {"type": "array", "items": {"type": "string", "enum": list(get_args(ChartType))}},
            "sure": {"type": "boolean"},
        },
        "required": list(_Answer.__struct_fields__),
        "additionalProperties": False,
    }
    return Request(
        _PROMPT.format(chart_types=", ".join(get_args(ChartType))),
        msgspec.json.encode({key: text[:_MAX_CAPTION_CHARACTERS] for key, text in captions.items()}).decode(),
        (image,),
        schema,
        answer_tokens=_ANSWER_TOKENS,
    )


def opinion_in(response: Response, first: Classification, model: str) -> Opinion | Problem:
    if response.finish != "done":
        return Problem(Cause.MODEL_ERROR, f"the answer of {model} on its kind was {response.finish}")
    try:
        answer = msgspec.json.decode(response.text, type=_Answer)
    except msgspec.DecodeError as error:
        return Problem(Cause.MODEL_ERROR, f"{model} did not name a kind: {error}")
    # Models call themselves sure too readily, so a kind that the head all but rules out is left to a person.
    settles = answer.sure and answer.kind in (first.kind, first.runner_up)
    types = tuple(sorted(set(answer.chart_types))) if answer.kind == "data_chart" else ()
    return Opinion(first.graphic_id, model, answer.kind, types, settles)
