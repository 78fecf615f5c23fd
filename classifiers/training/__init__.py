"""How the shipped head is made. Needs the `fit` extra."""
