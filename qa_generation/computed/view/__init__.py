"""A reading as a person sees it: in pixels of the figure's image, and by the names printed there."""

from qa_generation.computed.view.places import name_panels
from qa_generation.computed.view.plots import Plot, Unaskable, plots_of
from qa_generation.computed.view.spots import Spot, Station
from qa_generation.computed.view.traces import Trace

__all__ = ["Plot", "Spot", "Station", "Trace", "Unaskable", "name_panels", "plots_of"]
