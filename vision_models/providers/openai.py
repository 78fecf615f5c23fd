"""OpenAI, and the servers that speak its Chat Completions interface."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
import openai
from msgspec import Struct

from vision_models.access import Access
from vision_models.messages import CallFailed, Request, Response
from vision_models.profile import Profile
from vision_models.providers.base import http_failure, transport_failure

_SPENT = {"insufficient_quota", "billing_hard_limit_reached", "billing_not_active"}
_REFUSED = {"content_policy_violation", "content_filter", "invalid_prompt"}
_BAD_SETTING = {"temperature", "reasoning_effort", "max_tokens", "max_completion_tokens", "model"}


# The SDK builds its types without checking them, and compatible servers leave fields out.
class _Message(Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Completion(Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


def _response(body: bytes) -> Response:
    try:
        completion = msgspec.json.decode(body, type=_Completion)
        choice = completion.choices[0]
    except (ValueError, IndexError) as error:
        raise CallFailed("retry", f"the reply is no chat completion: {error}", billed=True) from None
    usage = completion.usage or _Usage()
    refused = choice.message.refusal or choice.finish_reason == "content_filter"
    return Response(
        choice.message.refusal or choice.message.content or "",
        "refused" if refused else "truncated" if choice.finish_reason == "length" else "done",
        usage.prompt_tokens,
        usage.completion_tokens,
    )


def _is_strict(schema: object) -> bool:
    """Strict mode rejects a schema in which any object has an optional or unlisted property."""
    if isinstance(schema, list):
        return all(map(_is_strict, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False
        or set(schema.get("required", ())) != set(schema.get("properties", ()))
    ):
        return False
    return all(map(_is_strict, schema.values()))


def _failure(error: openai.APIStatusError) -> CallFailed:
    message = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.message)
    if _SPENT & {error.code, error.type}:
        return CallFailed("stop", f"the quota is spent ({message})")
    if error.status_code == 400 and error.param in _BAD_SETTING:
        return CallFailed("stop", f"the server rejects the profile's {error.param} ({message})")
    return http_failure(error.status_code, message, error.response.headers)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except openai.APIStatusError as error:
        raise _failure(error) from None
    except openai.APIConnectionError as error:
        raise transport_failure(error.__cause__ or error) from None


class OpenAI:
    def __init__(self, model_id: str, profile: Profile, access: Access) -> None:
        self._model_id, self._profile, self._official = model_id, profile, access.base_url is None
        # The SDK would retry a spent quota, and its tries would pass the rate limit and the budget by.
        self._client = openai.OpenAI(
            api_key=access.key or "none", base_url=access.base_url, timeout=profile.timeout, max_retries=0
        )

    def _body(self, request: Request) -> dict[str, Any]:
        pictures = [
            {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{b64encode(image).decode()}"}}
            for image in request.images
        ]
        system = [{"role": "system", "content": request.system}] if request.system else []
        user = {"role": "user", "content": [*pictures, {"type": "text", "text": request.text}]}
        schema = {"name": "answer", "schema": request.schema, "strict": _is_strict(request.schema)}
        body = {
            "model": self._model_id,
            "messages": [*system, user],
            # OpenAI's reasoning models take only the newer name, and some compatible servers only the older.
            "max_completion_tokens" if self._official else "max_tokens": self._profile.max_tokens,
            "temperature": self._profile.temperature,
            "reasoning_effort": self._profile.reasoning_effort,
            "response_format": {"type": "json_schema", "json_schema": schema} if request.schema else None,
        }
        return {name: value for name, value in body.items() if value is not None}

    def call(self, request: Request) -> Response:
        with _explained():
            try:
                reply = self._client.chat.completions.with_raw_response.create(**self._body(request))
            except openai.BadRequestError as error:
                if error.code in _REFUSED:
                    return Response("", "refused", cost=0)
                raise
        return _response(reply.content)


connect = OpenAI
