"""The commands and environments that are carried out in Python. The rest are macros in `prelude/`."""

from extractors.tex.commands import (
    boxes,
    captions,
    conditionals,
    counters,
    definitions,
    drawings,
    environments,
    expansion,
    inputs,
    loops,
    pictures,
    spacing,
)

_MODULES = (
    boxes, captions, conditionals, counters, definitions, drawings, environments, expansion, inputs, loops,
    pictures, spacing,
)  # fmt: skip
BUILTINS = {name: builtin for module in _MODULES for name, builtin in module.COMMANDS.items()}

__all__ = ["BUILTINS"]
