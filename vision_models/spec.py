"""A model with its profile's blanks filled in, and what a request to it may cost."""

import msgspec
from msgspec import Struct

from vision_models.adapters import Role, card_of
from vision_models.messages import Request
from vision_models.pictures import opened
from vision_models.profile import Price, Profile, split_name

# Hosted models spend most of their limit on reasoning. Small local ones repeat themselves until they reach it.
_HOSTED_MAX_TOKENS, _LOCAL_MAX_TOKENS = 8192, 1024
_CHARACTERS_A_TOKEN = 4
_FRAMING_TOKENS = 100
"""More than the role markers that a service puts around the messages."""
# The services count an image by tiles or patches, each model in its own way. These are pixels for one token:
# about what is usual, and fewer than the finest patch (28 by 28) has.
_USUAL_PIXELS, _FEWEST_PIXELS = 1000, 600
_USUAL_IMAGE_TOKENS = (258, 1600)
_FLAT_IMAGE_TOKENS = 4000
"""More than any model takes that bills a small image like a large one."""
_DEAR_IMAGES = {"gpt-4o-mini": 2833 + 8 * 5667}
"""Models far outside those bounds, with the tokens of their largest image."""
_PRICE_LISTS = {"gemini": "google", "openai": "openai"}


class Tokens(Struct, frozen=True):
    input: int
    output: int


class Spec(Struct, frozen=True):
    name: str
    provider: str
    id: str
    profile: Profile
    max_tokens: int
    price: Price | None
    role: Role | None = None

    def cost(self, tokens: Tokens, *, batch: bool = False) -> float | None:
        if self.price is None:
            return None
        dollars = (tokens.input * self.price.input + tokens.output * self.price.output) / 1e6
        return dollars / 2 if batch else dollars

    def likely_tokens(self, request: Request) -> Tokens:
        low, high = _USUAL_IMAGE_TOKENS
        images = [min(high, max(low, self._pixels(image) // _USUAL_PIXELS)) for image in request.images]
        return Tokens(
            _text_bytes(request) // _CHARACTERS_A_TOKEN + self._unless_stated(images),
            min(request.answer_tokens, self.max_tokens),
        )

    def most_tokens(self, request: Request) -> Tokens:
        """No token is shorter than a byte."""
        images = [max(_FLAT_IMAGE_TOKENS, self._pixels(image) // _FEWEST_PIXELS) for image in request.images]
        return Tokens(_text_bytes(request) + _FRAMING_TOKENS + self._unless_stated(images), self.max_tokens)

    def _unless_stated(self, images: list[int]) -> int:
        known = next((tokens for name, tokens in _DEAR_IMAGES.items() if self.id.startswith(name)), None)
        stated = self.profile.image_tokens or known
        return stated * len(images) if stated else sum(images)

    def _pixels(self, data: bytes) -> int:
        with opened(data) as image:
            width, height = image.size
        return round(width * height * min(1, self.profile.image_size / max(width, height)) ** 2)


def _text_bytes(request: Request) -> int:
    return len(msgspec.json.encode([request.system, request.text, request.schema]))


def _list_price(provider: str, model_id: str) -> Price | None:
    """From the table that is installed with genai-prices. Nothing is fetched."""
    from genai_prices import Usage, calc_price

    # A thousand tokens, since a million would be charged at the rate for very long prompts.
    # Newer OpenAI models write each prompt to their cache unasked, and bill that above plain input.
    usage = Usage(input_tokens=1000, cache_write_tokens=1000, output_tokens=1000)
    try:
        found = calc_price(usage, model_id, provider_id=_PRICE_LISTS[provider])
    except LookupError:
        return None
    return Price(float(found.input_price * 1000), float(found.output_price * 1000))


def resolve(name: str, profile: Profile) -> Spec:
    provider, model_id = split_name(name)
    model_id, local = profile.id or model_id, provider == "hf"
    price = Price(0, 0) if local else profile.price
    if price is None and not profile.base_url and provider in _PRICE_LISTS:
        price = _list_price(provider, model_id)
    if local:
        profile = msgspec.structs.replace(profile, concurrency=1, structured_output=False)
    card = card_of(model_id) if local else None
    if card:
        profile = msgspec.structs.replace(profile, image_size=min(profile.image_size, card.image_size))
    max_tokens = profile.max_tokens or (_LOCAL_MAX_TOKENS if local else _HOSTED_MAX_TOKENS)
    return Spec(name, provider, model_id, profile, max_tokens, price, card.role if card else None)
