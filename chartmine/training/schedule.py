"""The paper's three kinds of epoch."""

import math
from collections.abc import Iterable
from typing import Literal

from chartmine.training.examples import Example
from chartmine.training.plan import Plan

Phase = Literal["projector", "lora_and_projector", "lora"]
"""Which weights move. The image encoder's and the language model's own never do."""

LOSSES = "losses.json"
"""In an adapter's folder: the loss at each step of the epoch that made it."""


def taught_in(phase: Phase, examples: Iterable[Example]) -> list[Example]:
    """An example with no picture never passes through the projector."""
    return [one for one in examples if one.image_path or phase != "projector"]


def steps_in(examples: int, plan: Plan) -> int:
    return math.ceil(examples / plan.batch_size)
