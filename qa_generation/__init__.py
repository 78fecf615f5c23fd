"""Questions about figures, with keys computed from what was read out of them."""

from qa_generation.computed.asking import Asked, ask

__all__ = ["Asked", "ask"]
