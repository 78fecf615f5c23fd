"""Redraw the pictures of the bundled sample papers. All data here is invented.

Run `python scripts/draw_samples.py`. With the same library versions it writes the same bytes.
"""

from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Array = NDArray[np.float64]

SAMPLES = Path(__file__).resolve().parent.parent / "chartmine" / "samples"
BLUE, ORANGE, GREEN, PURPLE = COLORS = ("#2a6fb0", "#e8833a", "#2f9e77", "#8e5ea2")
INK = "#333333"
PHOTO_WIDTH, PHOTO_HEIGHT = 640, 420


def set_style() -> None:
    matplotlib.rcdefaults()
    matplotlib.rc("pdf", fonttype=42)
    matplotlib.rc("font", size=9)
    matplotlib.rc("axes", grid=True, axisbelow=True, edgecolor=INK, titlesize=10)
    matplotlib.rc("axes.spines", top=False, right=False)
    matplotlib.rc("grid", color="#e4e4e4", linewidth=0.6)
    matplotlib.rc("legend", frameon=False)
    matplotlib.rc("lines", linewidth=1.7, markersize=5)


def chart(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.add_subplot()


def training_curves() -> Figure:
    figure = Figure(figsize=(7.2, 2.9), layout="constrained")
    loss, accuracy = figure.add_subplot(1, 2, 1), figure.add_subplot(1, 2, 2)
    rng = np.random.default_rng(1)
    epochs = np.linspace(0, 100, 201)
    # Each optimiser's time constant in epochs, final loss and final accuracy.
    runs = {"Heron": (30, 0.15, 96), "Finch": (7, 1.1, 62), "Plover": (15, 0.7, 77), "Wren": (45, 1.45, 48)}
    for (name, (pace, floor, ceiling)), color in zip(runs.items(), COLORS, strict=True):
        left = np.exp(-epochs / pace)
        wobble = np.convolve(rng.normal(size=epochs.size), np.ones(5) / 5, mode="same")
        loss.plot(epochs, floor + (2.8 - floor) * left + 0.02 * wobble, color=color, label=name)
        accuracy.plot(epochs, ceiling - (ceiling - 10) * left + 0.8 * wobble, color=color, label=name)
    loss.set(title="Training", xlabel="Epoch", ylabel="Loss", xlim=(0, 100), ylim=(0, 3))
    accuracy.set(title="Validation", xlabel="Epoch", ylabel="Accuracy (%)", xlim=(0, 100), ylim=(0, 100))
    loss.legend(ncols=2, loc="upper right")
    accuracy.legend(ncols=2, loc="lower right")
    return figure


def learning_rates() -> Figure:
    figure, axes = chart(4.6, 3.0)
    errors = {"Heron": (41, 27, 15, 7, 21), "Finch": (30, 18, 34, 46, 56), "Plover": (52, 37, 23, 31, 43)}
    for (name, values), color, marker in zip(errors.items(), COLORS, "os^", strict=False):
        axes.plot((1e-5, 1e-4, 1e-3, 1e-2, 1e-1), values, color=color, marker=marker, label=name)
    axes.set(xscale="log", xlabel="Learning rate", ylabel="Test error (%)", ylim=(0, 60))
    axes.legend(loc="lower left")
    return figure


def pipeline() -> Figure:
    figure, axes = chart(7.2, 2.1)
    axes.set(xlim=(0, 72), ylim=(0, 21))
    axes.set_axis_off()
    centres = {
        "Query": (6, 10.5),
        "Keyword\nsearch": (21, 16.5),
        "Vector\nsearch": (21, 4.5),
        "Merge": (36, 10.5),
        "Reranker": (51, 10.5),
        "Answer": (66, 10.5),
    }
    fills = ("#eeeeee", "#d6e6f5", "#d6e6f5", "#fbe3cf", "#d3eee3", "#eeeeee")
    boxes = []
    for (text, (x, y)), fill in zip(centres.items(), fills, strict=True):
        box = FancyBboxPatch((x - 4.2, y - 2.2), 8.4, 4.4, boxstyle="round,pad=0.8", fc=fill, ec=INK)
        boxes.append(axes.add_patch(box))
        axes.text(x, y, text, ha="center", va="center", fontsize=10)
    places = list(centres.values())
    for source, target in ((0, 1), (0, 2), (1, 3), (2, 3), (3, 4), (4, 5)):
        arrow = FancyArrowPatch(
            places[source],
            places[target],
            patchA=boxes[source],
            patchB=boxes[target],
            arrowstyle="-|>",
            mutation_scale=12,
            color=INK,
        )
        axes.add_patch(arrow)
    return figure


def recall() -> Figure:
    figure, axes = chart(5.6, 2.9)
    collections = ("Recipes", "Patents", "Manuals", "Letters")
    scores = {"Keyword": (46, 71, 55, 28), "Vector": (68, 42, 64, 57), "Hybrid": (79, 62, 88, 48)}
    places = np.arange(len(collections))
    for index, (name, values) in enumerate(scores.items()):
        axes.bar(places + (index - 1) * 0.26, values, 0.24, color=COLORS[index], label=name)
    axes.set_xticks(places, collections)
    axes.set(xlabel="Collection", ylabel="Recall (%)", ylim=(0, 100))
    axes.xaxis.grid(visible=False)
    figure.legend(ncols=3, loc="outside upper center")
    return figure


def index_sizes() -> Figure:
    figure, axes = chart(4.6, 2.5)
    sizes = {"Inverted": 14, "Flat": 58, "Graph": 73, "Quantised": 24, "Hashed": 39}
    axes.barh(list(sizes), list(sizes.values()), 0.62, color=BLUE)
    axes.set(xlabel="Index size (GB)", ylabel="Index type", xlim=(0, 80))
    axes.yaxis.grid(visible=False)
    return figure


def stage_times() -> Figure:
    figure, axes = chart(4.0, 3.0)
    devices = ("Phone", "Tablet", "Laptop", "Desktop")
    times = {"Depth": (52, 24, 31, 10), "Airlight": (18, 41, 9, 21), "Restore": (36, 15, 20, 9)}
    base = np.zeros(len(devices))
    for (name, values), color in zip(times.items(), COLORS, strict=False):
        axes.bar(devices, values, 0.6, bottom=base, color=color, label=name)
        base = base + values
    axes.set(xlabel="Device", ylabel="Time per frame (ms)", ylim=(0, 120))
    axes.xaxis.grid(visible=False)
    axes.legend(loc="upper right")
    return figure


def residuals() -> Figure:
    figure, axes = chart(4.0, 3.0)
    steps = np.arange(0, 41)
    solvers = {"Multigrid": (0.27, 2e-5, "-"), "Jacobi": (0.07, 1e-3, "--"), "Momentum": (0.5, 3e-3, "-.")}
    for (name, (rate, floor, style)), color in zip(solvers.items(), COLORS, strict=False):
        axes.plot(steps, np.exp(-rate * steps) + floor, style, color=color, label=name)
    axes.set(yscale="log", xlabel="Iteration", ylabel="Residual", xlim=(0, 40), ylim=(1e-5, 2))
    axes.legend(loc="lower left")
    return figure


def fractal_noise(rng: np.random.Generator, roughness: float) -> Array:
    """A field of unit variance with detail at every scale, as clouds and rock have."""
    frequency = np.hypot(np.fft.fftfreq(PHOTO_HEIGHT)[:, None], np.fft.rfftfreq(PHOTO_WIDTH)[None, :])
    frequency[0, 0] = np.inf
    spectrum = np.fft.rfft2(rng.normal(size=(PHOTO_HEIGHT, PHOTO_WIDTH))) / frequency ** (2 - roughness)
    field = np.fft.irfft2(spectrum)
    return np.asarray(field / field.std())


def blend(under: Array, over: Array, share: Array | float) -> Array:
    return np.asarray(under + (over - under) * np.clip(share, 0, 1)[..., None])


def landscape(haze: float) -> Image.Image:
    """Mountain ridges above a lake, each faded by its distance times `haze`."""
    rng = np.random.default_rng(7)
    rows, columns = np.mgrid[:PHOTO_HEIGHT, :PHOTO_WIDTH].astype(np.float64)
    air, shore = np.array([226.0, 224, 222]), 300
    scene = blend(np.array([58.0, 118, 196]), np.array([250.0, 222, 186]), rows / 210)
    scene = blend(scene, np.array([255.0, 250, 244]), 0.45 * fractal_noise(rng, 0.35) - 0.1)
    scene = blend(scene, air, 0.6 * haze)
    ridges = ((135, 24, 1.0, (104, 112, 140)), (195, 20, 0.65, (62, 92, 88)), (258, 14, 0.35, (44, 76, 34)))
    for height, relief, distance, color in ridges:
        crest = fractal_noise(rng, 0.45)[0]
        crest = height + relief * (crest - crest.mean()) / crest.std()
        slope = np.gradient(fractal_noise(rng, 0.2), axis=1)
        ground = np.array(color) * (1 + 0.2 * slope / slope.std())[..., None]
        ground = blend(ground, air, 1 - np.exp(-distance * (0.25 + 2.2 * haze)))
        scene = blend(scene, ground, rows - crest)
    ripple = rng.normal(size=(PHOTO_HEIGHT, 1)) * 2 + fractal_noise(rng, 0.8)
    mirrored = np.clip(shore - 1.9 * (rows - shore) + ripple, 0, shore).astype(int)
    water = blend(scene[mirrored, columns.astype(int)], np.array([24.0, 58, 84]), 0.35 - 0.25 * haze)
    scene = blend(scene, water, rows - shore)
    return Image.fromarray(np.clip(scene, 0, 255).astype(np.uint8)).filter(ImageFilter.GaussianBlur(0.5))


def main() -> None:
    set_style()
    charts = {
        "optimisers": (training_curves, learning_rates),
        "retrieval": (pipeline, recall, index_sizes),
        "dehazing": (stage_times, residuals),
    }
    for paper, drawings in charts.items():
        for draw in drawings:
            path = SAMPLES / paper / "figures" / f"{draw.__name__}.pdf"
            draw().savefig(path, metadata={"CreationDate": None})
    for name, haze in (("hazy", 0.8), ("restored", 0.0)):
        landscape(haze).save(SAMPLES / "dehazing" / "figures" / f"{name}.jpg", quality=82)


if __name__ == "__main__":
    main()
