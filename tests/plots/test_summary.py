import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns

from helpers import plots

X = np.arange(400) / 8  # eighths sit exactly on the boundaries of decimal rounding
Y = np.round(np.sin(X / 4) * 16) / 16 + X / 50
GRID = np.meshgrid(np.arange(20.0), np.arange(20.0))

KINDS = {
    "line": lambda ax, y: ax.plot(X, y),
    "log line": lambda ax, y: ax.semilogy(X, 10 ** (5 * y)),
    "scatter": lambda ax, y: ax.scatter(X, y),
    "scatter values": lambda ax, y: ax.scatter(X, X, c=y),
    "scatter sizes": lambda ax, y: ax.scatter(X, X, s=y + 2),
    "band": lambda ax, y: ax.fill_between(X, y - 1, y + 1),
    "bars": lambda ax, y: ax.bar(X[190:210], y[190:210]),
    "error bars": lambda ax, y: ax.errorbar(X, X / 50, y + 2),
    "image": lambda ax, y: ax.imshow(y.reshape(20, 20)),
    "mesh": lambda ax, y: ax.pcolormesh(y.reshape(20, 20)),
    "contours": lambda ax, y: ax.contour(y.reshape(20, 20), levels=[-0.33, 0.21, 0.87, 1.1]),
    "3d surface": lambda ax, y: ax.plot_surface(*GRID, y.reshape(20, 20), cmap="viridis"),
    "3d wireframe": lambda ax, y: ax.plot_wireframe(*GRID, y.reshape(20, 20)),
    "3d scatter": lambda ax, y: ax.scatter(X, X, y),
    "3d line": lambda ax, y: ax.plot(X, X, y),
    "seaborn line": lambda ax, y: sns.lineplot(x=X, y=y, ax=ax),
    "seaborn hue": lambda ax, y: sns.scatterplot(x=X, y=X, hue=y > 0.61, ax=ax),
}


def summary(kind, y, size=(7, 4), drawn=False):
    figure = plt.figure(figsize=size)
    KINDS[kind](figure.add_subplot(projection="3d" if "3d" in kind else None), y)
    if drawn:
        figure.draw_without_rendering()
    return plots.summarize(figure)


@pytest.mark.parametrize("kind", KINDS)
def test_other_data_give_another_summary(kind):
    one_moved = Y + 0.3 * (np.arange(400) == 200)
    assert len({summary(kind, y) for y in (Y, Y[::-1], Y + 0.2, one_moved)}) == 4


@pytest.mark.parametrize("kind", KINDS)
def test_rounding_noise_and_layout_leave_the_summary_alone(kind):
    noisy = Y + np.random.default_rng(1).normal(0, 1e-13, len(Y))
    assert summary(kind, noisy, size=(5, 6), drawn=True) == summary(kind, Y)


def test_any_one_of_many_points_is_noticed():
    rng = np.random.default_rng(2)
    y = rng.random(3000)
    figure, ax = plt.subplots()
    (line,) = ax.plot(y)
    original = plots.summarize(figure)
    for row in rng.choice(3000, 50):
        line.set_ydata(y + 0.01 * (np.arange(3000) == row))
        assert plots.summarize(figure) != original


@pytest.mark.parametrize("value", [0.0, 0.125, 0.0625, 0.0005, 1.0, 2.5])
def test_noise_around_zero_or_a_boundary_rounds_one_way(value):
    def flat(noise):
        figure, ax = plt.subplots()
        ax.plot([0, 1], [value + noise, value - noise])
        ax.set_ylim(0, 1 + noise)
        return plots.summarize(figure)

    assert flat(1e-15) == flat(-1e-15) == flat(-0.0)
    assert "-0 " not in flat(-1e-15)


def test_words_are_part_of_the_summary():
    figure, ax = plt.subplots()
    ax.bar(["olive", "palm"], [1, 2], label="oils")
    ax.set(title="Yield", xlabel="crop")
    ax.annotate("highest", (1, 2), (0, 2), arrowprops={})
    ax.legend()
    for word in ["olive", "palm", "oils", "Yield", "crop", "highest"]:
        assert word in plots.summarize(figure)
