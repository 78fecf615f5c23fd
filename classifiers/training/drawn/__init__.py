"""Seeded charts of every type, to train on where papers give too few."""
