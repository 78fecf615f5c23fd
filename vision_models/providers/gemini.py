"""The Gemini Developer API."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice

import httpx2
from google import genai
from google.genai import errors, types

from storage.records.work import Finish
from vision_models.access import Access
from vision_models.messages import CallFailed, Request, Response
from vision_models.providers.base import RECENT_JOBS, Results, http_failure, transport_failure
from vision_models.spec import Spec

_FINISHES: dict[types.FinishReason | None, Finish] = {
    None: "done",
    types.FinishReason.STOP: "done",
    types.FinishReason.MAX_TOKENS: "truncated",
    types.FinishReason.CONTINUATION: "truncated",
}
"""Every other reason withholds the answer, unless `_response` takes it for a fault."""
_ENDED = {"SUCCEEDED", "PARTIALLY_SUCCEEDED", "FAILED", "CANCELLED", "EXPIRED"}
# Gemini 2 takes a number of thinking tokens, and later models a level.
_THINKING_TOKENS = {"none": 0, "minimal": 512, "low": 1024, "medium": 8192}
_MOST_THINKING_TOKENS = 24_576
_LEVELS = {"none": "minimal", "max": "xhigh"}
# A rate and a quota are both a 429 that speaks of "quota". Only the details tell them apart.
_SPENT = re.compile(r"PerDay|spending cap|credits are depleted")
# Gemini names the setting that it rejects only in its message.
_BAD_SETTING = re.compile(r"thinking[ _]?(level|budget|mode|config)|temperature|max_?output_?tokens", re.I)
_INVALID_ARGUMENT = 3
"""The status of a batched request that would fail again."""


def _response(reply: types.GenerateContentResponse) -> Response:
    usage = reply.usage_metadata or types.GenerateContentResponseUsageMetadata()
    output_tokens = (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
    if reply.prompt_feedback and reply.prompt_feedback.block_reason:
        return Response("", "refused", usage.prompt_token_count or 0, output_tokens)
    if not reply.candidates:
        raise CallFailed("retry", "the reply holds no answer", billed=True)
    candidate = reply.candidates[0]
    # Neither says anything of the request, so neither may be cached as its refusal.
    if candidate.finish_reason == types.FinishReason.MALFORMED_RESPONSE:
        raise CallFailed("retry", "the answer is malformed", billed=True)
    if candidate.finish_reason == types.FinishReason.PUP_LIMITED_DISABLED:
        raise CallFailed("stop", "the account is limited or disabled under the provider's use policy")
    parts = (candidate.content and candidate.content.parts) or []
    text = "".join(part.text or "" for part in parts if not part.thought)
    finish = _FINISHES.get(candidate.finish_reason, "refused")
    return Response(text, finish, usage.prompt_token_count or 0, output_tokens)


def _rejected_setting(message: str) -> CallFailed:
    return CallFailed("stop", f"the server rejects a setting of the profile ({message})")


def _failure(error: errors.APIError) -> CallFailed:
    message, details = str(error.message or error.status), str(error.details)
    if error.code == 400 and "API_KEY_INVALID" in details:
        return CallFailed("stop", f"the key was refused ({message})")
    if error.code == 400 and _BAD_SETTING.search(message):
        return _rejected_setting(message)
    if error.status == "FAILED_PRECONDITION":
        return CallFailed("stop", f"the account cannot use this service ({message})")
    if error.code == 429 and _SPENT.search(details):
        return CallFailed("stop", f"the quota is spent ({message})")
    delay = re.search(r"'retryDelay': '(\d+(\.\d+)?)s'", details)
    headers = getattr(error.response, "headers", {})
    return http_failure(error.code, message, headers, float(delay[1]) if delay else 0)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except errors.APIError as error:
        raise _failure(error) from None
    except httpx2.RequestError as error:
        raise transport_failure(error) from None
    except (ValueError, TypeError, AttributeError) as error:
        # The SDK takes a reply apart before it checks its shape.
        raise CallFailed("retry", f"the reply cannot be read ({type(error).__name__})", billed=True) from None


def _batched(item: types.InlinedResponse) -> Response | CallFailed:
    if item.error or not item.response:
        error = item.error or types.JobError(message="no answer")
        message = str(error.message)
        if error.code != _INVALID_ARGUMENT:
            return CallFailed("retry", message)
        return _rejected_setting(message) if _BAD_SETTING.search(message) else CallFailed("skip", message)
    try:
        return _response(item.response)
    except CallFailed as failure:
        return failure


class Gemini:
    job_bytes = 19_000_000
    """A job whose requests are inline must stay under 20 MB."""

    def __init__(self, spec: Spec, access: Access) -> None:
        self._spec = spec
        # Without `retry_options` the SDK tries once. Left to itself it takes httpx or httpx2, whichever it finds.
        options = types.HttpOptions(
            base_url=access.base_url,
            timeout=max(1, round(spec.profile.timeout * 1000)),
            httpx_client=httpx2.Client(),
        )
        self._client = genai.Client(vertexai=False, api_key=access.key or "none", http_options=options)

    def _thinking(self) -> types.ThinkingConfig | None:
        effort = self._spec.profile.reasoning_effort
        if effort is None:
            return None
        if self._spec.id.startswith("gemini-2"):
            return types.ThinkingConfig(thinking_budget=_THINKING_TOKENS.get(effort, _MOST_THINKING_TOKENS))
        return types.ThinkingConfig(thinking_level=types.ThinkingLevel(_LEVELS.get(effort, effort)))

    def _config(self, request: Request) -> types.GenerateContentConfig:
        return types.GenerateContentConfig(
            system_instruction=request.system or None,
            max_output_tokens=self._spec.max_tokens,
            temperature=self._spec.profile.temperature,
            thinking_config=self._thinking(),
            response_mime_type="application/json" if request.schema else None,
            response_json_schema=request.schema,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )

    def call(self, request: Request) -> Response:
        contents, config = _contents(request), self._config(request)
        with _explained():
            return _response(
                self._client.models.generate_content(model=self._spec.id, contents=contents, config=config)
            )

    def submit(self, tag: str, requests: Mapping[str, Request]) -> str:
        inlined = [
            types.InlinedRequest(
                contents=_contents(request), config=self._config(request), metadata={"key": key}
            )
            for key, request in requests.items()
        ]
        with _explained():
            return str(
                self._client.batches.create(
                    model=self._spec.id, src=inlined, config={"display_name": tag}
                ).name
            )

    def find(self, tag: str) -> str | None:
        with _explained():
            jobs = islice(self._client.batches.list(config={"page_size": 100}), RECENT_JOBS)
            return next((job.name for job in jobs if job.display_name == tag), None)

    def results(self, job_id: str) -> Results | None:
        with _explained():
            try:
                job = self._client.batches.get(name=job_id)
            except errors.ClientError as error:
                if error.code == 404:
                    return Results.lost(job_id)
                raise
        state = job.state.name.removeprefix("JOB_STATE_") if job.state else ""
        if state not in _ENDED:
            return None
        items = (job.dest and job.dest.inlined_responses) or []
        return Results(
            {item.metadata["key"]: _batched(item) for item in items if item.metadata},
            CallFailed(
                "stop" if state == "FAILED" else "retry", f"batch job {job_id} ended as {state.lower()}"
            ),
        )


def _contents(request: Request) -> types.Content:
    pictures = [types.Part.from_bytes(data=image, mime_type="image/png") for image in request.images]
    return types.Content(role="user", parts=[*pictures, types.Part(text=request.text)])


connect = Gemini
