"""One interface to hosted and local vision models, with a cache, a budget and retries."""

from vision_models.messages import ModelStopped, Request, Response
from vision_models.model import Model, Models
from vision_models.profile import Price, Profile
from vision_models.session import Session

__all__ = ["Model", "ModelStopped", "Models", "Price", "Profile", "Request", "Response", "Session"]
