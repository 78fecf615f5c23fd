"""Scores of pairs, each an original and one twin of it, for twin tests and for twins of real figures."""
