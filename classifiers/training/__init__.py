"""How the shipped head is made. Needs the `train` extra."""
