"""The checks that a model-written question must pass, the free ones first."""

from qa_generation.checks.trials import stand_ins
from qa_generation.checks.vetting import Vetted, vet

__all__ = ["Vetted", "stand_ins", "vet"]
