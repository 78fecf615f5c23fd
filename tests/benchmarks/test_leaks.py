from random import Random

import pytest

from benchmarks.guessers import Item
from benchmarks.leaks import edges


def items(choose):
    rng = Random(0)
    drawn = [
        tuple(rng.sample(("ash", "yew", "willow", "sycamore", "alder", "hornbeam tree"), 4))
        for _ in range(1500)
    ]
    return [
        Item(f"p{i % 30}", "t", "choice", "Which?", options, choose(rng, options))
        for i, options in enumerate(drawn)
    ]


@pytest.mark.parametrize(
    ("choose", "leaks"),
    [
        (lambda rng, options: rng.choice(options), set()),
        (lambda rng, options: max(options, key=len), {"longest option", "text classifier"}),
        (lambda rng, options: options[0], {"first option", "text classifier"}),
    ],
)
def test_a_planted_leak_is_found_and_fair_keys_show_none(choose, leaks):
    _, found = next(edges(items(choose), "choice"))
    assert {edge.guesser for edge in found if edge.mean > 5} == leaks
