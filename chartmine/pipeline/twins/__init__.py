"""The twins stage: edited copies of the read figures, with the same questions and recomputed keys."""

from chartmine.pipeline.twins.stage import run

__all__ = ["run"]
