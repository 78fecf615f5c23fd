"""Questions about heat maps with printed values."""

from qa_generation.computed.families import Family, each_panel
from qa_generation.computed.templates.grids.cells import TEMPLATES
from qa_generation.computed.templates.grids.lines import grids_of

FAMILY = Family(each_panel(grids_of), TEMPLATES)
