"""What the models of one run share."""

import os
from collections.abc import Mapping

from msgspec import Struct, field

from storage.files import Location
from vision_models.profile import Profile


class Session(Struct, frozen=True):
    location: Location
    profiles: Mapping[str, Profile] = {}
    variables: Mapping[str, str] = field(default_factory=lambda: os.environ)
