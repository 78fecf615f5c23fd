"""Asking a model."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from storage.records.failures import Cause, Problem
from vision_models.access import find_access
from vision_models.cache import Cache, request_key
from vision_models.messages import CallFailed, ModelStopped, Request, Response
from vision_models.profile import Profile, split_name
from vision_models.prompt import prepare
from vision_models.session import Session


class Model:
    def __init__(self, name: str, session: Session) -> None:
        provider, model_id = split_name(name)
        self.name, self._profile = name, session.profiles.get(name, Profile())
        self._access = find_access(provider, self._profile, session.variables)
        self._cache = Cache(session.location)
        connect = import_module(f"vision_models.providers.{provider}").connect
        self._provider = connect(model_id, self._profile, self._access)

    def _one(self, request: Request) -> Response | Problem:
        key = request_key(self.name, self._profile, request)
        if request.cached and (found := self._cache.get(key, self._profile.max_tokens)):
            return found
        try:
            response: Response = self._provider.call(prepare(request, self._profile))
        except CallFailed as failure:
            if failure.remedy == "stop":
                raise ModelStopped(self._access.scrub(str(failure))) from None
            return Problem(Cause.MODEL_ERROR, self._access.scrub(str(failure)))
        if request.cached:
            self._cache.put(key, response, self._profile.max_tokens)
        return response

    def ask(self, requests: Sequence[Request]) -> list[Response | Problem]:
        with ThreadPoolExecutor(self._profile.concurrency) as threads:
            return list(threads.map(self._one, requests))


class Models:
    def __init__(self, session: Session) -> None:
        self._session = session

    def open(self, name: str) -> Model:
        return Model(name, self._session)
