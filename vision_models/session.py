"""The terms on which one run asks its models."""

import os
import uuid
from collections.abc import Mapping

from msgspec import Struct, field

from storage.files import Location
from vision_models.budget import Budget
from vision_models.profile import Profile


class Session(Struct, frozen=True):
    location: Location
    """The lake, which holds the cache and the record of calls."""
    profiles: Mapping[str, Profile] = {}
    variables: Mapping[str, str] = field(default_factory=lambda: os.environ)
    """Where keys and base URLs are looked up. A scheduler can pass its secrets here."""
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    budget: Budget = field(default_factory=Budget)
    batch: bool = False
    dry_run: bool = False

    def __repr__(self) -> str:
        return f"Session(run_id={self.run_id!r})"
