"""Models that run in this process, by their Hugging Face name or their folder."""

import time
from importlib import import_module

from vision_models.access import Access
from vision_models.messages import CallFailed, ModelStopped, Request, Response
from vision_models.network import Network, require
from vision_models.spec import Spec

# For a request with a seed, if the profile sets none. A small model that is greedy asks one question of every figure.
_VARIED_TEMPERATURE = 0.7


class Local:
    """Called from one thread. The weights are loaded at the first request that the cache cannot answer."""

    def __init__(self, spec: Spec, access: Access) -> None:
        require("train" if spec.role else "local", spec.name)
        self._spec = spec
        self._network: Network | None = None

    def _loaded(self) -> Network:
        try:
            self._network = self._network or Network(self._spec.id, self._spec.profile.image_size)
        except ModelStopped as error:
            raise CallFailed("stop", str(error)) from None
        return self._network

    def call(self, request: Request) -> Response:
        network, profile, limit = self._loaded(), self._spec.profile, self._spec.max_tokens
        temperature = profile.temperature
        if request.seed is not None:
            import_module("torch").manual_seed(request.seed)
            temperature = _VARIED_TEMPERATURE if temperature is None else temperature
        sampling = {"temperature": temperature} if temperature else {}
        started = time.monotonic()
        try:
            inputs = network.inputs(request)
            (tokens,) = network.model.generate(
                **inputs, max_new_tokens=limit, max_time=profile.timeout, do_sample=bool(sampling), **sampling
            )
        except (ValueError, RuntimeError) as error:
            raise CallFailed("skip", f"{type(error).__name__}: {error}") from None
        prompt_length = inputs["input_ids"].shape[1]
        answer = tokens[prompt_length:].tolist()
        ends = network.model.generation_config.eos_token_id
        ended = answer[-1] in (ends if isinstance(ends, list) else [ends])
        if not ended and len(answer) < limit and time.monotonic() - started >= profile.timeout:
            raise CallFailed("skip", "no whole answer within the profile's timeout")
        text = network.processor.decode(answer, skip_special_tokens=True).strip()
        return Response(
            text,
            "done" if ended else "truncated",
            prompt_length,
            len(answer),
            seconds=time.monotonic() - started,
        )


connect = Local
