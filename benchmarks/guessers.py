"""Ways to answer a question without its image. Each gives a score to every option, and takes the best."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from storage.records.questions import UNDETERMINED

_FOLDS = 5
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e-?\d+)?")


class Item(Struct, frozen=True):
    paper_id: str
    template: str
    format: str
    question: str
    options: tuple[str, ...]
    """For a true/false question, `True` and `False`."""
    answer: str


Scores = Sequence[float] | None
"""One for each option. None where the guesser has nothing to go on."""


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _plain(item: Item, score: Callable[[str], float]) -> Scores:
    """`Cannot be determined` has a guesser of its own."""
    return [-np.inf if option == UNDETERMINED else score(option) for option in item.options]


def _ranks(item: Item) -> dict[str, float] | None:
    """Of numeric options, from -0.5 for the least to 0.5 for the greatest."""
    found = {option: _NUMBER.match(option) for option in item.options if option != UNDETERMINED}
    values = {option: float(match[0]) for option, match in found.items() if match}
    if len(values) < len(found):
        return None
    return {
        option: rank / (len(values) - 1) - 0.5
        for rank, option in enumerate(sorted(values, key=values.__getitem__))
    }


def _by_rank(score: Callable[[float], float]) -> Callable[[Item], Scores]:
    def guess(item: Item) -> Scores:
        ranks = _ranks(item) or {}
        return _plain(item, lambda option: score(ranks[option])) if ranks else None

    return guess


def _matching(pattern: str) -> Callable[[Item], Scores]:
    def guess(item: Item) -> Scores:
        hits = [float(bool(re.search(pattern, option, re.IGNORECASE))) for option in item.options]
        return hits if any(hits) else None

    return guess


def _overlap(item: Item) -> Scores:
    said = set(_words(item.question))
    return _plain(item, lambda option: len(said & set(_words(option))))


def _first_named(item: Item) -> Scores:
    named = any(f"“{option}”" in item.question for option in item.options)
    return _plain(item, lambda option: -(item.question + option).find(option)) if named else None


RULES: dict[str, dict[str, Callable[[Item], Scores]]] = {
    "choice": {
        "first option": lambda item: [-index for index in range(len(item.options))],
        "last option": lambda item: range(len(item.options)),
        "longest option": lambda item: _plain(item, len),
        "shortest option": lambda item: _plain(item, lambda option: -len(option)),
        "middle value": _by_rank(lambda rank: -round(abs(rank), 3)),
        "largest value": _by_rank(lambda rank: rank),
        "smallest value": _by_rank(lambda rank: -rank),
        "“Ours”": _matching(r"\b(ours?|proposed)\b"),
        UNDETERMINED: _matching(UNDETERMINED),
        "word overlap": _overlap,
        "first named": _first_named,
    },
    "true_false": {"always true": lambda item: (1, 0), "always false": lambda item: (0, 1)},
}


def _features(item: Item, option: str) -> list[str]:
    """Each word and pair of words of the question, joined with each trait of the option."""
    words = _words(item.question)
    traits = _words(option)[:6]
    if item.format == "choice":
        ranks = _ranks(item) or {}
        traits += [f"rank {ranks[option]:.1f}"] if option in ranks else []
        traits += [
            f"place {item.options.index(option)} of {len(item.options)}",
            f"said {option in item.question}",
        ]
    cues = ["", item.template, *words, *map(" ".join, pairwise(words))]
    return [f"{cue}|{trait}" for cue in cues for trait in traits]


def learned(items: Sequence[Item]) -> list[Scores]:
    """A logistic regression on the text, which sees each paper only after training on others."""
    pairs = [(item, option) for item in items for option in item.options]
    scores = cross_val_predict(
        LogisticRegression(C=0.3, solver="liblinear", random_state=0),
        FeatureHasher(input_type="string").transform(_features(*pair) for pair in pairs),
        [option == item.answer for item, option in pairs],
        groups=[item.paper_id for item, _ in pairs],
        cv=GroupKFold(_FOLDS),
        method="decision_function",
    )
    ends = np.cumsum([len(item.options) for item in items])
    return [part.tolist() for part in np.split(scores, ends[:-1])]
