"""Tests of whether a model follows the picture: twins drawn from a table, and the scores of pairs."""
