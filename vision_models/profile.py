"""A model's name, and the settings that belong to it."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct

PROVIDERS = ("gemini", "openai", "hf")
"""Each is a module in `providers`."""

_Dollars = Annotated[float, Meta(ge=0, le=1e6)]
_Count = Annotated[int, Meta(ge=1)]


class Price(Struct, frozen=True, forbid_unknown_fields=True):
    """US dollars for a million tokens."""

    input: _Dollars
    output: _Dollars


class Profile(Struct, frozen=True, forbid_unknown_fields=True):
    id: str | None = None
    """What the provider calls the model. None: the name after `provider/`."""
    # Profiles are logged in the lake, so these two patterns leave no place to paste a key.
    base_url: Annotated[str, Meta(pattern=r"^https?://[^\s@?#]+$")] | None = None
    key_variable: Annotated[str, Meta(pattern=r"^[A-Z_][A-Z0-9_]*$")] | None = None
    max_tokens: _Count | None = None
    """Of one answer, with its reasoning."""
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    image_size: Annotated[int, Meta(ge=32)] = 1600
    """Pixels on the longer side. Larger images are scaled down."""
    image_tokens: _Count | None = None
    """What one image is billed as, where the usual bound is too low."""
    structured_output: bool = True
    """False: the schema goes into the prompt, for servers that reject it as a parameter."""
    price: Price | None = None
    concurrency: Annotated[int, Meta(ge=1, le=256)] = 8
    requests_per_minute: Annotated[float, Meta(ge=0.01)] | None = None
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 180
    """Seconds that one try may wait for the server."""
    retries: Annotated[int, Meta(ge=0, le=100)] = 5
    cutoff: date | None = None
    """The last day of its training data. A report shows the papers from after it apart."""

    @property
    def voice(self) -> tuple[object, ...]:
        """The settings that change a finished answer."""
        return self.id, self.temperature, self.reasoning_effort, self.image_size, self.structured_output


def split_name(name: str) -> tuple[str, str]:
    provider, _, model = name.partition("/")
    if provider not in PROVIDERS or not model.strip():
        raise ValueError(f"a model is named gemini/NAME, openai/NAME or hf/NAME, and not {name!r}")
    return provider, model
