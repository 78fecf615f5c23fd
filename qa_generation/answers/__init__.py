"""Putting a question to a model, and reading its response against the key."""

from qa_generation.answers.forms import Choice, Key, Number, Parsed, Range, Text, Truth, Undetermined
from qa_generation.answers.matching import matches
from qa_generation.answers.numbers import quantity
from qa_generation.answers.parsing import parse
from qa_generation.answers.words import named, plain

__all__ = [
    "Choice",
    "Key",
    "Number",
    "Parsed",
    "Range",
    "Text",
    "Truth",
    "Undetermined",
    "matches",
    "named",
    "parse",
    "plain",
    "quantity",
]
