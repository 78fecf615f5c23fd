"""Gets the encoder from Hugging Face once, and keeps it in that library's cache."""

import hashlib
import tempfile
import threading
from functools import cache
from pathlib import Path

from huggingface_hub import cached_assets_path, hf_hub_download

from storage.records.failures import Cause, Refusal

ENCODER = "facebook/dinov2-small"
# The head was trained on exactly these weights.
_REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
_TEMPLATE = Path(__file__).with_name("dinov2.onnxtxt")
_LOCK = threading.Lock()


def encoder_path() -> Path:
    """Where the built encoder is kept. It may not be there yet."""
    graph = hashlib.sha256(_TEMPLATE.read_bytes()).hexdigest()
    return cached_assets_path("chartmine", ENCODER) / f"{_REVISION[:12]}-{graph[:12]}.onnx"


@cache
def _fetch() -> Path | Refusal:
    """A failure is remembered too, so that a run with no network waits for it once and not once a paper."""
    try:
        target = encoder_path()
        if not target.exists():
            from classifiers.network import build_network

            weights = Path(hf_hub_download(ENCODER, "model.safetensors", revision=_REVISION))
            with tempfile.TemporaryDirectory(dir=target.parent) as folder:
                draft = Path(folder) / target.name
                build_network(_TEMPLATE.read_text(encoding="utf-8"), weights, draft)
                draft.replace(target)
    except Exception as error:  # The hub's client passes on the errors of whichever HTTP library it uses.
        why = type(error).__name__
        return Refusal(
            Cause.MISSING_MODEL, f"cannot get {ENCODER} from Hugging Face ({why}): run again when online"
        )
    return target


def fetch_encoder() -> Path:
    with _LOCK:
        found = _fetch()
    if isinstance(found, Refusal):
        raise found
    return found
