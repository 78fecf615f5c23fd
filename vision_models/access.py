"""Where a model is served, and its key."""

import re
from collections.abc import Mapping

from msgspec import Struct

from vision_models.messages import ModelStopped
from vision_models.profile import Profile

KEY_VARIABLES = {"gemini": ("GEMINI_API_KEY", "GOOGLE_API_KEY"), "openai": ("OPENAI_API_KEY",)}
_URL_VARIABLES = {"gemini": "GOOGLE_GEMINI_BASE_URL", "openai": "OPENAI_BASE_URL"}
# Shorter ones are placeholders for servers that check none, such as "EMPTY", and may occur in any answer.
_SHORTEST_SECRET_CHARACTERS = 8


class Access(Struct, frozen=True):
    base_url: str | None = None
    """None: the provider's own service."""
    key: str | None = None

    def __repr__(self) -> str:
        return "Access(...)"

    def scrub(self, text: str) -> str:
        """Servers quote a key that they refuse."""
        if self.key and len(self.key) >= _SHORTEST_SECRET_CHARACTERS:
            return text.replace(self.key, "[key]")
        return text


def find_access(provider: str, profile: Profile, variables: Mapping[str, str]) -> Access:
    if provider not in KEY_VARIABLES:
        return Access()
    base_url = profile.base_url or variables.get(_URL_VARIABLES[provider]) or None
    # The provider's own key goes to a profile's server only if the profile names it.
    usual = () if profile.base_url else KEY_VARIABLES[provider]
    names = (profile.key_variable,) if profile.key_variable else usual
    for name in names:
        if key := variables.get(name, "").strip():
            # The HTTP library would quote such a key in its error, in a spelling of its own.
            if not re.fullmatch(r"[!#-&(-\[\]-~]+", key):
                raise ModelStopped(f"{name} holds a space, a quote or another character that no key has")
            return Access(base_url, key)
    if profile.key_variable or not base_url:
        raise ModelStopped(f"{provider} models need a key: set {names[0]}")
    return Access(base_url)
