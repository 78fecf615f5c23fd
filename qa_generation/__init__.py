"""Questions about figures, with keys computed from what was read. `written` and `checks` add a model's."""

from qa_generation.computed.asking import Asked, ask
from qa_generation.computed.decoys import Vocabulary, vocabulary_of
from qa_generation.computed.quotas import for_paper

__all__ = ["Asked", "Vocabulary", "ask", "for_paper", "vocabulary_of"]
