"""A folder that `chartmine train` wrote: a PEFT adapter, with a card that says what it was trained for."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from vision_models.messages import ModelStopped

CARD = "chartmine.json"
_FORMAT_VERSION = 1

Role = Literal["annotator", "scorer"]


class Card(Struct, frozen=True, kw_only=True):
    format_version: int = _FORMAT_VERSION
    role: Role
    base: str
    """A Hugging Face name, or a folder."""
    image_size: int

    def write(self, folder: Path) -> None:
        (folder / CARD).write_bytes(msgspec.json.encode(self))


def card_of(model_id: str) -> Card | None:
    path = Path(model_id, CARD)
    if not path.is_file():
        return None
    try:
        card = msgspec.json.decode(path.read_bytes(), type=Card)
    except msgspec.DecodeError as error:
        raise ModelStopped(f"{path} is damaged: {error}") from None
    if card.format_version > _FORMAT_VERSION:
        raise ModelStopped(f"a newer chartmine trained {model_id}: upgrade chartmine")
    return card
