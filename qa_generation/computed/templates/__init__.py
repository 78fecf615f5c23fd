"""The templates: a package for each family, and in it a file for each group."""

from typing import Any

from qa_generation.computed.families import Family
from qa_generation.computed.templates import series

FAMILIES: tuple[Family[Any], ...] = (series.FAMILY,)
