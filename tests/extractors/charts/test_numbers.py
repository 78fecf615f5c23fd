import pytest

from extractors.charts.numbers import Multiplier, parse_multiplier, tick_values


@pytest.mark.parametrize(
    ("labels", "numbers"),
    [
        (["-1.5", ".5", "1e-03"], [-1.5, 0.5, 0.001]),
        (["10^-2", "2 × 10^3", "2^4"], [0.01, 2000, 16]),
        (["0", "500k", "1M"], [0, 5e5, 1e6]),
        (["0", "500n", "1μ"], [0, 5e-7, 1e-6]),
        (["-500n", "0", "500n"], [-5e-7, 0, 5e-7]),
        (["500p", "1n"], [5e-10, 1e-9]),
        (["0", "1G", "2G"], [0, 1e9, 2e9]),
        (["0", "5ms", "10ms"], [0, 5, 10]),
        (["0", "5m", "10m"], None),
        (["1bn", "2bn"], None),
        (["0%", "50 %"], [0, 50]),
        (["1,000", "12 500", "0,125"], [1000, 12500, 0.125]),
        (["7B", "13B"], None),
        (["30s", "2min"], None),
        (["1", "many"], None),
        (["1", "10^999"], None),
    ],
)
def test_tick_labels_give_numbers_only_in_one_unit(labels, numbers):
    assert tick_values(labels) == numbers


@pytest.mark.parametrize(
    ("text", "multiplier"),
    [
        ("1e6", Multiplier(1e6)),
        ("·10^-3", Multiplier(1e-3)),
        ("+2.5e3", Multiplier(1, 2500)),
        ("1e-5+1", Multiplier(1e-5, 1)),
        ("Loss", None),
    ],
)
def test_multiplier_has_a_factor_and_a_shift(text, multiplier):
    assert parse_multiplier(text) == multiplier
