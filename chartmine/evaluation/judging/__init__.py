"""Grades of 0 to 5 for the open answers that no rule can score, from a model or from people."""
