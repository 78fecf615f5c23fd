"""Questions about the nodes, arrows and groups of a flowchart."""

from qa_generation.computed.families import Family
from qa_generation.computed.templates.flow import branches, groups, neighbours, reach, routes
from qa_generation.computed.templates.flow.diagrams import diagrams_of

FAMILY = Family(
    diagrams_of,
    (*neighbours.TEMPLATES, *routes.TEMPLATES, *branches.TEMPLATES, *reach.TEMPLATES, *groups.TEMPLATES),
)
