"""What is sent to a model, and what comes back."""

from typing import Any, Literal

from msgspec import Struct

from storage.records.work import Finish


class Request(Struct, frozen=True):
    system: str
    text: str
    images: tuple[bytes, ...] = ()
    """Image files, shown before the text."""
    schema: dict[str, Any] | None = None
    """The JSON Schema of the answer. Not every model keeps to it, so the caller still validates."""
    cached: bool = True
    """False: always ask, and keep no copy."""
    answer_tokens: int = 200
    """The length of answer that a dry run assumes."""
    sample: str | None = None
    """Names one of several answers to the same words. Each is asked for by itself, and is cached apart."""
    seed: int | None = None
    """A local model draws its answer at random from this, where it would else give its likeliest."""


class Response(Struct, frozen=True):
    text: str
    finish: Finish
    input_tokens: int = 0
    output_tokens: int = 0
    """With those spent on reasoning."""
    cost: float | None = None
    """US dollars, when it was first asked. None: the model has no known price."""
    seconds: float = 0.0
    from_cache: bool = False


class ModelStopped(Exception):
    """No further call can succeed: a bad key, or a spent quota or budget. The message is one line."""


class CallFailed(Exception):
    """A provider's error. Its message may still hold the key."""

    def __init__(
        self,
        remedy: Literal["retry", "reconnect", "skip", "stop"],
        message: str,
        *,
        wait: float = 0,
        billed: bool = False,
    ) -> None:
        super().__init__(message)
        self.remedy = remedy
        """When its tries run out, `retry` gives up the request, and `reconnect` the run."""
        self.wait = wait
        """Seconds that the server asked us to stay away."""
        self.billed = billed
        """The server may have done the work, although no answer arrived."""
