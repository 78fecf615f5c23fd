"""When the next try may be sent: rate limits, retries, and the end of a run."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from vision_models.access import Access
from vision_models.messages import CallFailed, ModelStopped
from vision_models.spec import Spec

R = TypeVar("R")

_FIRST_BACKOFF_SECONDS, _LONGEST_BACKOFF_SECONDS = 1.0, 60.0
_LONGEST_WAIT_SECONDS = 300
"""A server that asks for more is speaking of a quota, and not of a rate."""
_MAX_MESSAGE_CHARACTERS = 300


class Halt:
    """Once one thread meets a reason to stop, no other sends anything."""

    def __init__(self) -> None:
        self._event = threading.Event()
        self._reason = ""

    def set(self, reason: str) -> ModelStopped:
        self._reason = self._reason or reason
        self._event.set()
        return ModelStopped(self._reason)

    def sleep(self, seconds: float) -> None:
        if self._event.wait(max(0, seconds)):
            raise ModelStopped(self._reason)


class Pacer:
    def __init__(self, spec: Spec, access: Access, halt: Halt) -> None:
        self._spec, self._access, self._halt = spec, access, halt
        rate = spec.profile.requests_per_minute
        self._interval = 60 / rate if rate else 0.0
        self._next = self._closed_until = 0.0
        self._turn = threading.Lock()

    def _wait_for_turn(self) -> None:
        with self._turn:
            while (left := max(self._next, self._closed_until) - time.monotonic()) > 0:
                self._halt.sleep(left)
            self._halt.sleep(0)
            self._next = time.monotonic() + self._interval

    def clean(self, message: object) -> str:
        return " ".join(self._access.scrub(str(message)).split())[:_MAX_MESSAGE_CHARACTERS]

    def stop(self, message: object) -> ModelStopped:
        return self._halt.set(f"{self._spec.name}: {self.clean(message)}")

    def _try(self, action: Callable[[], R]) -> R:
        self._wait_for_turn()
        try:
            return action()
        except CallFailed as failure:
            if failure.wait > _LONGEST_WAIT_SECONDS:
                raise self.stop(f"the server asks for a pause of {failure.wait:.0f} s ({failure})") from None
            # What one thread is told holds for all.
            self._closed_until = max(self._closed_until, time.monotonic() + failure.wait)
            raise

    def retrying(self, action: Callable[[], R]) -> R:
        """Raises the last `CallFailed`, or `ModelStopped` if that is fatal."""
        import tenacity

        tries = tenacity.Retrying(
            retry=tenacity.retry_if_exception(
                lambda error: isinstance(error, CallFailed) and error.remedy in ("retry", "reconnect")
            ),
            stop=tenacity.stop_after_attempt(self._spec.profile.retries + 1),
            wait=tenacity.wait_exponential_jitter(
                _FIRST_BACKOFF_SECONDS, _LONGEST_BACKOFF_SECONDS, jitter=_FIRST_BACKOFF_SECONDS
            ),
            sleep=self._halt.sleep,
            reraise=True,
        )
        try:
            return tries(lambda: self._try(action))
        except CallFailed as failure:
            if failure.remedy in ("stop", "reconnect"):
                raise self.stop(failure) from None
            raise
