"""Figures with a slider: one SVG picture holds every step, and a style rule in it shows one."""

import base64
import html
import io
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from string import Template
from types import MethodType
from typing import Any
from urllib.parse import quote

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import allow_rasterization
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from PIL import Image

from helpers.plots.axes import literal
from helpers.plots.style import as_png
from helpers.plots.summary import SIDES, contents, describe, summarize

MAX_STEPS = 200


@dataclass(repr=False)
class Slider:
    """What a notebook shows: live HTML, one step as a PNG for paper, and every step as text."""

    html: str
    png: tuple[bytes, dict[str, int]]
    text: str

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        png = base64.b64encode(self.png[0]).decode()
        data = {"text/html": self.html, "image/png": png, "text/plain": self.text}
        return data, {"image/png": self.png[1]}


def _mark(artist: Any, step: int) -> None:
    """Have `artist` draw itself inside an SVG group that names its step."""
    draw = artist.draw

    def draw_in_group(_: Any, renderer: Any) -> None:
        renderer.open_group("step", gid=f"step-{step}")
        draw(renderer)
        renderer.close_group("step")

    artist.draw = MethodType(allow_rasterization(draw_in_group), artist)
    artist.set_label("_")  # and stay out of the legends of later steps


def _draw_step(figure: Figure, draw: Callable[[Any], Any], value: Any) -> tuple[Any, list[Any]]:
    """Call `draw`; return its answer and the artists that it added, with titles and legends."""
    before = {ax: (set(contents(ax)), len(ax.containers)) for ax in figure.axes}
    titles = {(ax, s): ax.get_title(s) for ax in figure.axes for s in SIDES}
    for ax in figure.axes:
        ax.set_prop_cycle(None)
    answer = draw(value)
    lost = [artist for ax, (old, _) in before.items() for artist in old - set(contents(ax))]
    if plt.gcf() is not figure or any(not isinstance(artist, Legend) for artist in lost):
        raise ValueError(
            "draw must add to the axes that are there, without clearing them or opening a figure. "
            "Call plt.subplots() before the slider, and pass ax= to each plot."
        )
    for (ax, side), title in titles.items():
        if (changed := ax.get_title(side)) != title:
            original = ax.set_title(title, loc=side)
            ax.text(*original.get_position(), changed).update_from(original)
    added = []
    for ax, (old, n_containers) in before.items():
        added += [artist for artist in contents(ax) if artist not in old]
        del ax.containers[n_containers:]
        if (legend := ax.get_legend()) and legend in added:
            ax.add_artist(legend).set_clip_on(False)
            ax.legend_ = None
    return answer, added


def _as_gif(png: re.Match[str]) -> str:
    """PNG's compression differs between machines, so use GIF's wherever that loses nothing."""
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(png[1]))).convert("RGBA"))
    colours, index = np.unique(pixels.view("4S")[..., 0], return_inverse=True)
    if len(colours) > 256 or pixels[..., 3].min() < 255:
        return png[0]
    image, gif = Image.fromarray(index.astype(np.uint8)), io.BytesIO()
    image.putpalette(colours.tobytes(), "RGBA")
    image.save(gif, "gif")
    return "data:image/gif;base64," + base64.b64encode(gif.getvalue()).decode()


def _as_svg(figure: Figure, start: int) -> str:
    """The figure as a compact data URI, free of what varies from one run to the next."""
    file = io.StringIO()
    with plt.rc_context({"image.composite_image": False, "svg.fonttype": "path"}):
        figure.savefig(file, format="svg", dpi=2 * figure.dpi)
    svg = re.sub(r"(?s)^.*?(?=<svg)|<metadata>.*?</metadata>|<!--.*?-->", "", file.getvalue())
    svg = re.sub(r'data:image/png;base64,([^"]*)', _as_gif, svg)
    svg = re.sub(r'<g id="(step-\d+)"', r'<g class="step \1"', svg)
    svg = re.sub(r'<g id="[^"]*"', "<g", re.sub(r"\s+", " ", svg)).replace("> <", "><")

    def shorten(number: re.Match[str]) -> str:
        return f"{round(float(number[0]), 1) + 0.0:g}"

    svg = re.sub(r' [dxy]="[^"]*"', lambda found: re.sub(r"-?\d+\.\d+|-0", shorten, found[0]), svg)
    svg = re.sub(r"L( [-\d.]+ [-\d.]+ L)+", lambda run: run[0].replace(" L", ""), svg)
    ids: dict[str, int] = {}
    styles: dict[str, int] = {}
    svg = re.sub(
        r'( id="|href="#|url\(#)([^")]+)', lambda m: f"{m[1]}i{ids.setdefault(m[2], len(ids))}", svg
    )
    svg = re.sub(
        r' style="([^"]*)"', lambda m: f' class="s{styles.setdefault(m[1], len(styles))}"', svg
    )
    rules = "".join(f".s{number}{{{style}}}" for style, number in styles.items())
    rules += f".step:not(.step-{start}){{display:none}}"
    svg = svg.replace("</style>", rules + "</style>", 1).replace("xlink:href", "href")
    return "data:image/svg+xml," + quote(svg.replace('"', "'"), safe=" '=/:;,(){}+*")


def slider(
    draw: Callable[[Any], Any],
    values: Iterable[Any],
    *,
    label: str,
    alt: str,
    start: Any = None,
    play: bool = False,
) -> Slider:
    """Turn the current figure into one with a slider. What it already holds is the background.

    Parameters
    ----------
    draw : callable
        ``draw(value)`` adds one step to the figure's axes, which all steps share. If it returns
        text, that is shown under the slider.
    values : iterable
        The slider's positions, from 2 to 200 of them.
    label, alt : str
        The slider's name, and the picture in words for those who cannot see it.
    start : optional
        The value shown at first, and on paper. By default the first.
    play : bool
        Whether to add a button that runs through the steps.

    Examples
    --------
    >>> _, ax = plt.subplots()
    >>> lines = slider(lambda b: ax.plot([0, b]), [1, 2, 3], label="slope", alt="A line tilts.")
    """
    values = list(values)
    if not 2 <= len(values) <= MAX_STEPS:
        raise ValueError(f"A slider needs from 2 to {MAX_STEPS} values, but got {len(values)}.")
    if start is not None and start not in values:
        raise ValueError(f"start={start!r} is not one of the slider's values.")
    first = 0 if start is None else values.index(start)
    figure: Any = plt.gca().get_figure(root=True)
    try:
        for background in figure.findobj(PathCollection):
            background.set_rasterized(len(background.get_offsets()) > 10_000)
        notes, layers = [], []
        for step, value in enumerate(values):
            answer, layer = _draw_step(figure, draw, value)
            note = f"{label} = {value:g}" if isinstance(value, float) else f"{label} = {value}"
            notes.append(f"{note}: {answer}" if isinstance(answer, str) else note)
            layers.append(layer)
            for artist in layer:
                _mark(artist, step)
        if not any(layers):
            raise ValueError("draw added nothing. It must draw each step anew, not edit old lines.")
        picture = _as_svg(figure, first)
        steps = []
        for step, layer in enumerate(layers):
            steps.append(notes[step])
            for ax in figure.axes:
                steps += ["  " + line for line in describe(ax, (a for a in layer if a.axes is ax))]
            plt.setp(layer, visible=step == first)
        caption = f"{figure.get_supxlabel()}\n{literal(notes[first])}".strip()
        figure.supxlabel(caption, fontsize=9.5, wrap=True)  # paper has no readout
        png = as_png(figure)
    finally:
        plt.close(figure)
    texts = {"label": label, "alt": alt, "note": notes[first], "notes": json.dumps(notes)}
    page = Template(Path(__file__).with_name("slider.html").read_text()).substitute(
        {name: html.escape(text) for name, text in texts.items()},
        picture=picture,
        width=round(figure.bbox.width),
        start=first,
        last=len(values) - 1,
        button="block" if play else "none",
    )
    return Slider(page, png, "\n".join([summarize(figure), *steps]))
