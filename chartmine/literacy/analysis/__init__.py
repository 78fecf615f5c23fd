"""The analysis of the literacy experiments, after Hong et al. (2025)."""

from chartmine.literacy.analysis.making import analyse, report
from chartmine.literacy.analysis.records import Report

__all__ = ["Report", "analyse", "report"]
