"""One interface to hosted and local vision models, with a cache, a budget and retries."""

from vision_models.budget import Budget
from vision_models.dry_run import Estimate
from vision_models.messages import ModelStopped, Request, Response
from vision_models.model import Model, Models
from vision_models.profile import Price, Profile
from vision_models.session import Session

__all__ = [
    "Budget",
    "Estimate",
    "Model",
    "ModelStopped",
    "Models",
    "Price",
    "Profile",
    "Request",
    "Response",
    "Session",
]
