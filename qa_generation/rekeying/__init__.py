"""The key that a computed question has on another picture, such as a twin of its figure."""

from qa_generation.rekeying.keys import Rekeyed, Rekeyer

__all__ = ["Rekeyed", "Rekeyer"]
