"""Questions about figures, with keys computed from what was read. `written` and `checks` add a model's."""

from qa_generation.computed.asking import Asked, ask, in_turns
from qa_generation.computed.decoys import Vocabulary, vocabulary_of

__all__ = ["Asked", "Vocabulary", "ask", "in_turns", "vocabulary_of"]
