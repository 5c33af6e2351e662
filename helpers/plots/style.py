"""How figures look, and what a notebook stores for each of them."""

import io
import sys
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from helpers.plots.summary import summarize


def as_png(figure: Figure) -> tuple[bytes, dict[str, int]]:
    """A picture at double resolution, and its size on the page. A palette keeps the file small."""
    pixels, png = io.BytesIO(), io.BytesIO()
    figure.savefig(pixels, format="tiff", dpi=2 * figure.dpi)
    image = Image.open(pixels).convert("RGB")
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(png, "png")
    return png.getvalue(), {"width": image.width // 2, "height": image.height // 2}


def use_style() -> None:
    """Set up a notebook: the course's look, figures that nbval can check, and short warnings.

    The colours "C0" to "C6" become blue, vermilion, green, purple, orange, sky blue and grey.

    Examples
    --------
    >>> use_style()
    >>> plt.rcParams["figure.figsize"]
    [7.0, 4.0]
    """
    # Starting the backend resets the style and IPython's formatters, so it has to come first.
    plt.switch_backend(plt.get_backend())
    plt.style.use(Path(__file__).with_name("course.mplstyle"))
    warnings.formatwarning = lambda message, category, *_, **__: f"{category.__name__}: {message}\n"

    ipython = sys.modules.get("IPython")
    if shell := ipython and ipython.get_ipython():
        display = shell.display_formatter
        display.formatters["image/png"].for_type(Figure, as_png)
        display.formatters["text/plain"].for_type(Figure, lambda f, out, _: out.text(summarize(f)))
        display.ipython_display_formatter.for_type(Axes, lambda _: None)  # no "<Axes: ...>" line
