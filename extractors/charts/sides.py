"""Measures things from one side of a frame, so that one piece of code serves all four."""

from enum import Enum

from storage.records.geometry import Box


class Side(Enum):
    """The value is the side's index in a box."""

    LEFT = 0
    TOP = 1
    RIGHT = 2
    BOTTOM = 3

    def __init__(self, index: int) -> None:
        self.index = index
        self.across = index % 2
        self.along = 1 - index % 2
        self.outward = 1 if index >= 2 else -1

    def near(self, frame: Box, box: Box) -> float:
        """How far outside the frame the box begins."""
        return (box[(self.index + 2) % 4] - frame[self.index]) * self.outward

    def far(self, frame: Box, box: Box) -> float:
        return (box[self.index] - frame[self.index]) * self.outward

    def middle(self, box: Box) -> float:
        return (box[self.along] + box[self.along + 2]) / 2
