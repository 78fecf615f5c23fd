"""Questions about scatter plots, and about dots on a category axis."""

from qa_generation.computed.families import Family, each_panel
from qa_generation.computed.templates.scatter import dots, groups, points, shapes
from qa_generation.computed.templates.scatter.clouds import scatters_of

FAMILY = Family(each_panel(scatters_of), (*points.TEMPLATES, *shapes.TEMPLATES, *groups.TEMPLATES))
DOTS = Family(each_panel(dots.dots_of), dots.TEMPLATES)
