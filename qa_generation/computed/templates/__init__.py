"""The templates, one file for each group. Each file lists its own in `TEMPLATES`."""

from qa_generation.computed.templates import comparisons, counts, extremes, lookups, trends, two_step

TEMPLATES = (
    *lookups.TEMPLATES,
    *extremes.TEMPLATES,
    *comparisons.TEMPLATES,
    *trends.TEMPLATES,
    *counts.TEMPLATES,
    *two_step.TEMPLATES,
)
