"""Questions about box plots and histograms."""

from qa_generation.computed.families import Family, each_panel
from qa_generation.computed.templates.distributions import boxes, histograms
from qa_generation.computed.templates.distributions.bins import histograms_of

BOXES = Family(each_panel(boxes.boxes_of), boxes.TEMPLATES)
HISTOGRAMS = Family(each_panel(histograms_of), histograms.TEMPLATES)
