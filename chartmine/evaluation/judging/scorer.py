"""The form in which a trained scorer is asked: short, and with a bare score for its reply."""

from collections.abc import Sequence

from qa_generation.prompts import prompt, quoted


def scoring_task(question: str, options: Sequence[str], response: str, key: str | None = None) -> str:
    """A judge is given the key. A supervisor has none, and is shown the figure."""
    parts = {"question": question, "options": options, "key": key, "response": response}
    return "\n".join((*(quoted(tag, part) for tag, part in parts.items() if part), prompt("score_plain")))


def score_line(points: float) -> str:
    return f"Score: {round(points)}"
