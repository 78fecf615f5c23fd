"""Computed questions: `view` finds what a person can see, `templates` state facts, `formats` ask them."""
