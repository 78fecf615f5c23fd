"""Questions about the slices of a pie."""

from qa_generation.computed.families import Family, each_panel
from qa_generation.computed.templates.shares.slices import TEMPLATES, pies_of

FAMILY = Family(each_panel(pies_of), TEMPLATES)
