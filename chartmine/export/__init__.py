"""Immutable dataset versions: what goes in, its splits, its files, and publishing them."""
