"""Draws random charts with known contents in several programs, and grades what is read from them."""
