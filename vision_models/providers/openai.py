"""OpenAI, and the servers that speak its Chat Completions interface."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any, Final

import msgspec
import openai
from msgspec import Struct

from vision_models.access import Access
from vision_models.messages import CallFailed, Request, Response
from vision_models.providers.base import RECENT_JOBS, Results, http_failure, transport_failure
from vision_models.spec import Spec

_ENDPOINT: Final = "/v1/chat/completions"
_SPENT = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "usage_limit_exceeded",
    "organization_usage_limit_exceeded",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "billing_hard_limit_reached",
    "billing_not_active",
}
_REFUSED = {"content_policy_violation", "content_filter", "invalid_prompt"}
# Finish reasons of compatible servers, such as OpenRouter and vLLM, that come with a 200 and part of an answer.
_BROKEN_OFF = {"error", "abort"}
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


class _Reply(Struct):
    status_code: int
    body: dict[str, Any]


class _Line(Struct):
    """Of a batch job's output or error file."""

    custom_id: str
    response: _Reply | None = None
    error: dict[str, Any] | None = None


def _response(body: bytes) -> Response:
    try:
        completion = msgspec.json.decode(body, type=_Completion)
        choice = completion.choices[0]
    except (ValueError, IndexError) as error:
        raise CallFailed("retry", f"the reply is no chat completion: {error}", billed=True) from None
    if choice.finish_reason in _BROKEN_OFF:
        raise CallFailed("retry", f"the answer broke off ({choice.finish_reason})", billed=True)
    usage = completion.usage or _Usage()
    refused = choice.message.refusal or choice.finish_reason == "content_filter"
    return Response(
        choice.message.refusal or choice.message.content or "",
        "refused" if refused else "truncated" if choice.finish_reason in ("length", "repetition") else "done",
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


def _outcome(status: int, body: object, headers: Mapping[str, str]) -> Response | CallFailed:
    """Of an error. `body` is the reply's `error` object, or whatever came instead."""
    error = body if isinstance(body, dict) else {}
    message, code = str(error.get("message", body)), str(error.get("code"))
    if _SPENT & {code, str(error.get("type"))}:
        return CallFailed("stop", f"the quota is spent ({message})")
    if status == 400 and code in _REFUSED:
        return Response("", "refused")
    if status == 400 and str(error.get("param")) in _BAD_SETTING:
        return CallFailed("stop", f"the server rejects the profile's {error['param']} ({message})")
    return http_failure(status, message, headers)


def _batched(line: _Line) -> Response | CallFailed:
    if line.response is None:
        return CallFailed("retry", str((line.error or {}).get("message", "no answer")))
    if line.response.status_code != 200:
        return _outcome(line.response.status_code, line.response.body.get("error"), {})
    try:
        return _response(msgspec.json.encode(line.response.body))
    except CallFailed as failure:
        return failure


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except openai.APIStatusError as error:
        outcome = _outcome(error.status_code, error.body, error.response.headers)
        raise (outcome if isinstance(outcome, CallFailed) else CallFailed("skip", error.message)) from None
    except openai.APIConnectionError as error:
        raise transport_failure(error.__cause__ or error) from None
    except (ValueError, AttributeError) as error:
        # The SDK hands over a reply that is not JSON as a string.
        raise CallFailed("retry", f"the reply cannot be read ({type(error).__name__})", billed=True) from None


class OpenAI:
    job_bytes = 50_000_000
    """A file may hold 200 MB, but its upload has to fit in one time-out."""

    def __init__(self, spec: Spec, access: Access) -> None:
        self._spec, self._profile = spec, spec.profile
        # OpenAI's reasoning models take only the newer name, and some compatible servers only the older.
        official = access.base_url is None or re.match(r"gpt-\d|o\d", spec.id)
        self._limit = "max_completion_tokens" if official else "max_tokens"
        # The SDK would retry a spent quota, and its tries would pass the rate limit and the budget by.
        self._client = openai.OpenAI(
            api_key=access.key or "none",
            base_url=access.base_url,
            timeout=spec.profile.timeout,
            max_retries=0,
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
            "model": self._spec.id,
            "messages": [*system, user],
            self._limit: self._spec.max_tokens,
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
                    return Response("", "refused")
                raise
        return _response(reply.content)

    def submit(self, tag: str, requests: Mapping[str, Request]) -> str:
        lines = [
            {"custom_id": key, "method": "POST", "url": _ENDPOINT, "body": self._body(request)}
            for key, request in requests.items()
        ]
        data = msgspec.json.Encoder().encode_lines(lines)
        with _explained():
            file = self._client.files.create(file=(f"{tag}.jsonl", data), purpose="batch")
            return self._client.batches.create(
                input_file_id=file.id, endpoint=_ENDPOINT, completion_window="24h", metadata={"tag": tag}
            ).id

    def find(self, tag: str) -> str | None:
        with _explained():
            try:
                jobs = islice(self._client.batches.list(limit=100), RECENT_JOBS)
            except openai.NotFoundError:
                # This server has no batch interface, so the job was never made.
                return None
            return next((job.id for job in jobs if (job.metadata or {}).get("tag") == tag), None)

    def results(self, job_id: str) -> Results | None:
        with _explained():
            try:
                job = self._client.batches.retrieve(job_id)
                if job.status not in ("completed", "failed", "expired", "cancelled"):
                    return None
                # A job that expired or was cancelled still has, and bills, the answers that it finished.
                files = [
                    self._client.files.content(id).read()
                    for id in (job.output_file_id, job.error_file_id)
                    if id
                ]
            except openai.NotFoundError:
                return Results.lost(job_id)
            lines = msgspec.json.Decoder(_Line).decode_lines(b"\n".join(files))
        reasons = "".join(f": {error.message}" for error in ((job.errors and job.errors.data) or [])[:1])
        return Results(
            {line.custom_id: _batched(line) for line in lines},
            CallFailed(
                "stop" if job.status == "failed" else "retry",
                f"batch job {job_id} ended as {job.status}{reasons}",
            ),
        )


connect = OpenAI
