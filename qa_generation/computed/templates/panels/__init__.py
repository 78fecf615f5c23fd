"""Questions across the panels of one figure that plot the same quantity."""

from qa_generation.computed.families import Family
from qa_generation.computed.templates.panels.across import TEMPLATES
from qa_generation.computed.templates.panels.facets import topics

FAMILY = Family(topics, TEMPLATES)
