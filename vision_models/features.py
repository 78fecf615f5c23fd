"""What an image encoder gave for the pictures that it saw last.

On a CPU the encoder takes most of a small model's time, and a figure has many questions. Training never changes the
encoder, so a base model and its adapters share what is kept.
"""

import hashlib
import threading
from collections.abc import Mapping
from typing import Any

import torch
from cachetools import LRUCache

_MOST_BYTES = 2_000_000_000


def _size(value: object) -> int:
    if isinstance(value, torch.Tensor):
        return int(value.nbytes)
    if isinstance(value, Mapping):
        return sum(map(_size, value.values()))
    return sum(map(_size, value)) if isinstance(value, tuple | list) else 0


_KEPT = LRUCache[str, Any](_MOST_BYTES, getsizeof=_size)
_LOCK = threading.Lock()


def _identity(value: object) -> object:
    if isinstance(value, torch.Tensor):
        return value.shape, value.dtype, hashlib.sha256(value.float().numpy().tobytes()).hexdigest()
    return value


def remember(encoder: Any, model_id: str) -> None:
    compute = encoder.forward

    def forward(*args: Any, **kwargs: Any) -> Any:
        key = repr([model_id, *map(_identity, (*args, *kwargs, *kwargs.values()))])
        with _LOCK:
            output = _KEPT.get(key)
        if output is None:
            encoder.eval()
            with torch.no_grad():
                output = compute(*args, **kwargs)
            if _size(output) <= _MOST_BYTES:
                with _LOCK:
                    _KEPT[key] = output
        # The caller writes the projected features into the record that it gets.
        return type(output)(**output) if isinstance(output, Mapping) else output

    encoder.forward = forward
