"""Why a chart was not read, or not read whole."""

REASONS = {
    "no_shapes": "The graphic has no vector shapes.",
    "no_text": "The graphic has no text to read its axes from. Its letters may be drawn as outlines.",
    "no_axes": "No plot area has tick labels along two of its sides.",
    "uneven_ticks": "The tick labels of an axis fit neither a linear nor a log scale.",
    "unsure_multiplier": "A multiplier stands by the plot, and it is not known which axis it scales.",
    "broken_axis": "An axis has a break in it.",
    "second_axis": "A second axis could not be read, or it is not known which series it measures.",
    "unsupported_marks": "The axes were read, but no marks of a known type on them.",
    "raster_marks": "The axes were read, but the data on them is a raster image.",
    "picture_differs": "The values, drawn again, do not match the rendered picture.",
    "unread_panel": "The axes of some panels could not be read.",
    "unexplained_ink": "A plot area shows something that the series leave out.",
    "unused_name": "A legend names a series that no panel was found to have.",
}
