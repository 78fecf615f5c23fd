"""Coverage-guided fuzzing of the parsers. A target is a module with `seeds`, `tokens` and `check`."""

from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
