"""The course's figures. Each function takes a fitted model and `ax=None`, and returns the Axes."""

from helpers.plots.axes import points
from helpers.plots.curves import basis, fit, partial_effect, partial_effects, residuals
from helpers.plots.diagram import tree
from helpers.plots.maps import partition, probability_map
from helpers.plots.scores import importance, oob_curve, tuning_curve
from helpers.plots.sliders import slider
from helpers.plots.style import use_style
from helpers.plots.summary import summarize

__all__ = [
    "basis",
    "fit",
    "importance",
    "oob_curve",
    "partial_effect",
    "partial_effects",
    "partition",
    "points",
    "probability_map",
    "residuals",
    "slider",
    "summarize",
    "tree",
    "tuning_curve",
    "use_style",
]
