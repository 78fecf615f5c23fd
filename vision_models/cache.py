"""Every response that arrived, as one file in the lake."""

import hashlib

import msgspec
from msgspec import Struct

from storage.files import Location
from storage.records.ids import content_id
from vision_models.messages import Request, Response
from vision_models.profile import Profile


class _Entry(Struct):
    response: Response
    max_tokens: int


def request_key(name: str, profile: Profile, request: Request) -> str:
    images = [hashlib.sha256(image).hexdigest() for image in request.images]
    # As text, because a model writes a schema's properties in their order.
    schema = msgspec.json.encode(request.schema).decode()
    sample = [part for part in (request.sample, request.seed) if part is not None]
    return content_id(name, profile.voice, request.system, request.text, images, schema, *sample)


def _path(key: str) -> str:
    return f"responses/{key[:2]}/{key}.json"


class Cache(Struct, frozen=True):
    location: Location

    def get(self, key: str, max_tokens: int) -> Response | None:
        """A higher token limit asks again only for the answers that were cut short."""
        try:
            entry = msgspec.json.decode(self.location.read(_path(key)), type=_Entry)
        except (FileNotFoundError, ValueError):
            return None
        if entry.response.finish == "truncated" and max_tokens > entry.max_tokens:
            return None
        return msgspec.structs.replace(entry.response, from_cache=True)

    def put(self, key: str, response: Response, max_tokens: int) -> None:
        self.location.write(_path(key), msgspec.json.encode(_Entry(response, max_tokens)))
