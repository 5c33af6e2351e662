import base64
import io
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from helpers import plots

X = np.linspace(0, 6, 100)


def waves(noise=0.0, points=50, **options):
    _, (left, right) = plt.subplots(1, 2)
    plots.points(np.linspace(0, 6, points), np.zeros(points), ax=left)

    def draw(k):
        left.plot(X, k * np.sin(X) + noise, label=f"wave {k}")
        left.legend()
        right.bar([0], [k + noise])
        right.set_title(f"height {k}")
        return f"<b>${k}</b>"

    return plots.slider(draw, [1, 2, 3], **{"label": "k", "alt": "A wave grows."} | options)


def picture(slider):
    return ElementTree.fromstring(unquote(re.search(r'svg\+xml,([^"]*)', slider.html)[1]))


def test_the_output_is_the_same_on_every_run_and_under_rounding_noise():
    first, second = waves(), waves(noise=1e-13)
    assert (first.html, first.text) == (second.html, second.text)
    assert " id=" not in re.sub(r'src="[^"]*"', "", first.html)


def test_the_background_is_stored_once():
    def marks(points):
        return len(picture(waves(points=points)).findall(".//{*}use"))

    assert marks(3050) - marks(50) == 3000


def test_a_huge_background_stays_small():
    assert len(waves(points=100_000).html) < 200_000


def test_each_step_has_its_own_curve_title_and_legend():
    steps = re.split(r"\nk = \d: ", waves().text)[1:]
    for k, step in enumerate(steps, 1):
        assert re.findall(r"(?:wave|height) \d", step) == [f"wave {k}", f"height {k}"]
        assert f"y -{k} to {k} " in step
    assert len(steps) == 3


def test_paper_shows_only_the_starting_step():
    def ink(start):
        pixels = np.array(Image.open(io.BytesIO(waves(start=start).png[0])).convert("RGB"), int)
        return np.sum(pixels[:, 800:, 2] - pixels[:, 800:, 0] > 100)

    assert waves(start=2).text.startswith(r"Figure | k = 2: <b>\$2</b>")
    assert ink(3) / ink(1) == pytest.approx(3, rel=0.03)


def test_the_figure_is_not_left_open_to_be_shown_twice():
    waves()
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("draw", "values", "start", "message"),
    [
        (plt.axhline, [1], None, "from 2 to 200"),
        (plt.axhline, range(10**4), None, "from 2 to 200"),
        (plt.axhline, [1, 2], 3, "start=3"),
        (lambda k: plots.points([k], [k]), [1, 2], None, "pass ax="),
        (lambda k: (plt.cla(), plt.axhline(k)), [1, 2], None, "without clearing"),
        (lambda k: None, [1, 2], None, "added nothing"),
    ],
)
def test_a_slider_that_could_not_work_is_refused(draw, values, start, message):
    with pytest.raises(ValueError, match=message):
        plots.slider(draw, values, label="k", alt="A line.", start=start)


def test_a_heat_map_is_embedded_as_a_gif_with_its_exact_colours():
    _, ax = plt.subplots()
    heights = np.random.default_rng(0).random((30, 40))
    style = {"clim": (0, 1), "interpolation": "none"}
    page = plots.slider(lambda k: ax.imshow(heights**k, **style), [1, 2], label="k", alt="").html
    first, _ = re.findall(r"data:image/gif;base64,([\w+/=]+)", page)
    shown = np.array(Image.open(io.BytesIO(base64.b64decode(first))).convert("RGBA"))
    assert (shown == plt.get_cmap()(heights, bytes=True)).all()
