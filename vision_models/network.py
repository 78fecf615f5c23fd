"""A transformers model in memory. Asking and training share it, so both put a request in the same tokens."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image
from safetensors import SafetensorError

from vision_models.adapters import card_of
from vision_models.messages import ModelStopped, Request

# What model families call the layers between the image encoder and the language model.
_PROJECTORS = ("connector", "multi_modal_projector", "merger")
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")
_PACKAGES = {"local": ("torch", "transformers", "cachetools"), "train": ("torch", "transformers", "peft")}


def require(extra: str, who: str) -> None:
    if not all(map(find_spec, _PACKAGES[extra])):
        raise ModelStopped(
            f"{who} needs the `{extra}` extra: in chartmine's checkout, pip install '.[{extra}]'"
        )


@contextmanager
def stopping(failure: str, *also: type[Exception]) -> Iterator[None]:
    """Turns what the libraries raise for a damaged file, a full disk or a full GPU into one line."""
    errors: tuple[type[Exception], ...] = (RuntimeError, ValueError, SafetensorError, *also)
    try:
        yield
    except errors as error:
        raise ModelStopped(f"{failure}: {' '.join(str(error).split())}") from error


def projectors(module: Any) -> list[str]:
    return [name for name, _ in module.named_modules() if name.rpartition(".")[2] in _PROJECTORS]


class Network:
    def __init__(self, model_id: str, image_size: int) -> None:
        """An adapter's folder gives its base model with the adapter merged in. Raises `ModelStopped`."""
        torch, transformers = import_module("torch"), import_module("transformers")
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        device, card = torch.accelerator.current_accelerator(check_available=True), card_of(model_id)
        base = card.base if card else model_id
        if not _HUB_NAME.fullmatch(base) and not Path(base).is_dir():
            raise ModelStopped(f"cannot load the model: there is no folder {base}")
        if device:
            # A trainer refers to itself, and so keeps its model on the GPU until the collector runs.
            gc.collect()
        with stopping("cannot load the model", OSError, ImportError):
            self.processor = transformers.AutoProcessor.from_pretrained(base, trust_remote_code=False)
            # Kernels are code that the library would fetch and run.
            self.model = transformers.AutoModelForImageTextToText.from_pretrained(
                base, dtype="auto", trust_remote_code=False, use_kernels=False
            ).to(device or "cpu")
            # Half precision is several times faster than fp32 on a processor with AMX, and far slower on most.
            fast = self.model.dtype == torch.bfloat16 and torch.cpu.get_capabilities().get("amx_bf16")
            if not (device or fast):
                self.model.float()
            if card:
                adapted = import_module("peft").PeftModel.from_pretrained(self.model, model_id)
                self.model = adapted.merge_and_unload()
        self._limit_tiles(image_size)
        encoder = self.model.get_encoder(modality="image")
        if not device and encoder is not self.model and not projectors(encoder):
            from vision_models.features import remember

            remember(encoder, base)

    def _limit_tiles(self, image_size: int) -> None:
        """SmolVLM and Idefics 3 enlarge every image to a set size and cut it up, which would undo `image_size`."""
        pictures = getattr(self.processor, "image_processor", None)
        if hasattr(pictures, "max_image_size") and getattr(pictures, "do_image_splitting", False):
            assert pictures is not None
            pictures.size = {"longest_edge": min(pictures.size["longest_edge"], image_size)}

    def inputs(self, request: Request, reply: str | None = None) -> Any:
        """The tensors of the conversation up to where the model speaks, or with a reply to its end."""
        pictures = [
            {"type": "image", "image": Image.open(BytesIO(data)).convert("RGB")} for data in request.images
        ]
        # Some chat templates have no system turn, and drop it or raise.
        text = f"{request.system}\n\n{request.text}".strip()
        turns = [{"role": "user", "content": [*pictures, {"type": "text", "text": text}]}]
        if reply is not None:
            turns.append({"role": "assistant", "content": [{"type": "text", "text": reply}]})
        return self.processor.apply_chat_template(
            turns, add_generation_prompt=reply is None, tokenize=True, return_dict=True, return_tensors="pt"
        ).to(self.model.device, self.model.dtype)
