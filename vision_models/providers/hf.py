"""Models that run in this process, by their Hugging Face name or their folder."""

import time
from importlib import import_module
from importlib.util import find_spec
from io import BytesIO
from typing import Any

from PIL import Image

from vision_models.access import Access
from vision_models.messages import CallFailed, ModelStopped, Request, Response
from vision_models.spec import Spec


class Local:
    """Called from one thread. The weights are loaded at the first request that the cache cannot answer."""

    def __init__(self, spec: Spec, access: Access) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise ModelStopped(
                f"{spec.name} needs the `local` extra: in chartmine's checkout, pip install '.[local]'"
            )
        self._spec = spec
        self._processor: Any = None
        self._model: Any = None

    def _load(self) -> None:
        torch, transformers = import_module("torch"), import_module("transformers")
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        device = torch.accelerator.current_accelerator(check_available=True)
        try:
            self._processor = transformers.AutoProcessor.from_pretrained(
                self._spec.id, trust_remote_code=False
            )
            # Most weights are bf16, which is many times slower than fp32 on processors that lack it.
            # Kernels are code that the library would fetch and run.
            self._model = transformers.AutoModelForImageTextToText.from_pretrained(
                self._spec.id,
                dtype="auto" if device else torch.float32,
                trust_remote_code=False,
                use_kernels=False,
            ).to(device or "cpu")
        except (OSError, ValueError, ImportError, RuntimeError) as error:
            raise CallFailed("stop", f"cannot load the model: {error}") from None
        self._limit_tiles()

    def _limit_tiles(self) -> None:
        """SmolVLM and Idefics 3 enlarge every image to a set size and cut it up, which would undo `image_size`."""
        pictures = getattr(self._processor, "image_processor", None)
        if hasattr(pictures, "max_image_size") and getattr(pictures, "do_image_splitting", False):
            assert pictures is not None
            longest = min(pictures.size["longest_edge"], self._spec.profile.image_size)
            pictures.size = {"longest_edge": longest}

    def _inputs(self, request: Request) -> Any:
        pictures = [
            {"type": "image", "image": Image.open(BytesIO(data)).convert("RGB")} for data in request.images
        ]
        # Some chat templates have no system turn, and drop it or raise.
        text = f"{request.system}\n\n{request.text}".strip()
        return self._processor.apply_chat_template(
            [{"role": "user", "content": [*pictures, {"type": "text", "text": text}]}],
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
        ).to(self._model.device, self._model.dtype)

    def call(self, request: Request) -> Response:
        if self._model is None:
            self._load()
        profile, limit = self._spec.profile, self._spec.max_tokens
        sampling = {"temperature": profile.temperature} if profile.temperature else {}
        started = time.monotonic()
        try:
            inputs = self._inputs(request)
            (tokens,) = self._model.generate(
                **inputs, max_new_tokens=limit, max_time=profile.timeout, do_sample=bool(sampling), **sampling
            )
        except (ValueError, RuntimeError) as error:
            raise CallFailed("skip", f"{type(error).__name__}: {error}") from None
        prompt_length = inputs["input_ids"].shape[1]
        answer = tokens[prompt_length:].tolist()
        ends = self._model.generation_config.eos_token_id
        ended = answer[-1] in (ends if isinstance(ends, list) else [ends])
        if not ended and len(answer) < limit and time.monotonic() - started >= profile.timeout:
            raise CallFailed("skip", "no whole answer within the profile's timeout")
        text = self._processor.decode(answer, skip_special_tokens=True).strip()
        return Response(
            text,
            "done" if ended else "truncated",
            prompt_length,
            len(answer),
            seconds=time.monotonic() - started,
        )


connect = Local
