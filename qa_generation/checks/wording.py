"""Holds a question to the reading by its own words, for a writer that states no claim.

Nothing that the writer says about its question is used, so it cannot argue the result.
"""

import re
from collections.abc import Iterator

import msgspec

from qa_generation.answers import Key, matches, parse, plain
from qa_generation.checks.findings import KEY_SHARE, Contradicted, Unchecked
from qa_generation.computed.view import Scene
from qa_generation.rekeying import Rekeyed, Rekeyer
from storage.records.questions import Question

_QUOTED = re.compile("“([^“”]+)”")


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _check_names(question: Question, scene: Scene) -> None:
    subcaptions = [graphic.subcaption for graphic in scene.graphics]
    shown = {f" {plain(text)} " for text in _texts([msgspec.to_builtins(scene.readings), subcaptions])}
    # A route is quoted whole, with arrows between its names.
    for name in (part for text in _QUOTED.findall(question.question) for part in text.split(" → ")):
        if plain(name) and not any(f" {plain(name)} " in text for text in shown):
            raise Contradicted(f"the figure has no {name!r}")


def key_from_words(question: Question, scene: Scene) -> Rekeyed:
    """The computed key, if the question's own agrees with it. Raises `Contradicted` or `Unchecked`."""
    found = Rekeyer(scene.graphics, scene.readings).key(question)
    if found is None:
        if scene.all_read and question.needs == "image":
            _check_names(question, scene)
        raise Unchecked("no template asks this of the figure")
    key = Key("open", found.answer, (), KEY_SHARE * (found.tolerance or 0), question.question, computed=True)
    if question.answer == found.answer or (
        question.format == "open" and matches(parse(question.answer, key), key)
    ):
        return found
    raise Contradicted(f"the reading gives {found.answer}")
