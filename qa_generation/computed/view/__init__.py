"""A reading as a person sees it: in pixels of the figure's image, and by the names printed there."""

from qa_generation.computed.view.plots import Plot, plots_of
from qa_generation.computed.view.scene import Part, Scene, Shown, Unaskable, scene_of
from qa_generation.computed.view.spots import Spot, Station
from qa_generation.computed.view.traces import Trace

__all__ = ["Part", "Plot", "Scene", "Shown", "Spot", "Station", "Trace", "Unaskable", "plots_of", "scene_of"]
