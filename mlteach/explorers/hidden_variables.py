"""The explorers of lesson 19."""

import functools
from collections.abc import Callable

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from mlteach import datasets
from mlteach.interaction.controls import Slider
from mlteach.interaction.scene import Numbers, Scene, as_widget
from mlteach.maths.checks.inputs import Array
from mlteach.maths.distributions import Normal
from mlteach.maths.special import log_softmax
from mlteach.pictures.panel import Panel
from mlteach.pictures.picture import Picture
from mlteach.pictures.style import BEST, CONTRAST, DATA, GUIDE, LOSS, MODEL, THIRD, class_role

FIRST_MEAN, WIDTH = 191.0, 7.0  # millimetres
_SHADES, _FARTHEST_CODE = 8, 3.0


@as_widget
def bound_and_gap() -> Scene:
    """A mixture's NLL, the bound that a guess at the hidden humps gives, and the KL between them (lesson 19)."""
    lengths, counts = np.unique(datasets.columns("penguins", "flipper_length_mm")[0], return_counts=True)
    shares, grid, means = counts / counts.sum(), np.linspace(168, 236, 69), np.linspace(192, 232, 81)

    def log_joint(y: Array, mu: Array | float) -> Array:
        """Of y and each hump, which is on the last axis."""
        centres = np.stack(np.broadcast_arrays(FIRST_MEAN, mu), axis=-1)
        return np.asarray(np.log(0.5) + Normal(centres[..., None, :], WIDTH).log_prob(y[:, None]))

    def nll(mu: Array | float) -> Array:
        return np.asarray(-np.logaddexp.reduce(log_joint(lengths, mu), axis=-1) @ shares)

    def bound(mu: Array | float, guess: float) -> Array:
        log_q = log_softmax(log_joint(lengths, guess))
        return np.asarray(np.sum(np.exp(log_q) * (log_q - log_joint(lengths, mu)), axis=-1) @ shares)

    def m_step(guess: float) -> dict[str, float]:
        weights = shares * np.exp(log_softmax(log_joint(lengths, guess)))[:, 1]
        return {"mu": float(np.average(lengths, weights=weights))}

    picture = Picture(1, 1, 1.2)
    data, guesses, losses = picture.panels
    flipper_axis = ("flipper $y$ (mm)", grid[0], grid[-1])
    data.setup("Two humps", flipper_axis, ("density", 0, 0.06))
    heights, edges = np.histogram(lengths, np.arange(169.5, 236, 4), weights=counts, density=True)
    data.boxes(edges[:-1], 0, edges[1:], heights, DATA, "penguins", alpha=0.18)
    guesses.setup("Which hump?", flipper_axis, ("chance of the second", -0.05, 1.05))
    losses.setup("The NLL and its bound", (r"second mean $\mu$ (mm)", means[0], means[-1]), ("nats", 3.7, 6.2))
    losses.curve(means, nll(means), LOSS, "mean NLL")
    losses.mark(means[nll(means).argmin()], nll(means).min(), BEST)

    def draw(mu: float, guess: float) -> Numbers:
        loss, upper = float(nll(mu)), float(bound(mu, guess))
        data.curve(grid, np.exp(log_joint(grid, mu)).sum(axis=-1), MODEL, "model")
        data.mark(mu, float(np.exp(log_joint(np.array([mu]), mu)).sum()), moves=("mu", None))
        guesses.curve(grid, np.exp(log_softmax(log_joint(grid, mu)))[:, 1], MODEL)
        guesses.curve(grid, np.exp(log_softmax(log_joint(grid, guess)))[:, 1], CONTRAST, "guess $q$, and its bound")
        middle = (FIRST_MEAN + guess) / 2
        guesses.mark(
            middle, 0.5, CONTRAST, marker="ring", moves=lambda y, _: {"guess": 2 * y - FIRST_MEAN}, anywhere=True
        )
        losses.curve(means, bound(means, guess), CONTRAST)
        losses.segments(mu, loss, mu, upper, THIRD, "KL", width=3, dashes="-")
        losses.mark(mu, loss, moves=("mu", None), anywhere=True)
        return {"mean NLL": loss, "KL from q to the posterior": upper - loss, "bound": upper}

    return Scene(
        picture,
        draw,
        {
            "mu": Slider("μ  second mean", 192, 232, start=196),
            "guess": Slider("q is exact at μ =", 192, 232, start=226),
        },
        buttons={"E step": lambda mu: {"guess": mu}, "M step": m_step},
        alt="A mixture of two humps misses the penguins' second hump. A guess at each penguin's hump differs from the "
        "model's posterior, so its bound lies above the NLL, and touches it at only one value of the second mean.",
    )


def _show_image(panel: Panel, pixels: Array, left: float) -> None:
    """An 8 × 8 image, as one mark for each shade."""
    rows, columns = np.divmod(np.arange(64), 8)
    shades = np.rint(_SHADES * np.clip(pixels, 0, 1))
    for shade in range(1, _SHADES + 1):
        x, y = left + columns[shades == shade], -rows[shades == shade]
        panel.boxes(x, y - 1, x + 1, y, DATA, alpha=shade / _SHADES)


@as_widget
def code_to_digit(decode: Callable[[Array], Array], images: Array, codes: Array, digits: Array, sigma: float) -> Scene:
    """Drag a VAE's code of two numbers, and see its image and the two terms of the loss (lesson 19).

    ``decode`` maps rows of codes to rows of 64 mean pixels, whose noise is ``sigma``. Each of the ``images`` has a row
    of ``codes``, where the encoder puts it, and one of the ``digits``.
    """
    nodes, weights = hermegauss(7)
    offsets, weights = np.stack(np.meshgrid(nodes, nodes), axis=-1).reshape(-1, 2), np.outer(weights, weights).ravel()
    axis = np.linspace(-4.5, 4.5, 121)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    decoded, log_prior = decode(grid), log_softmax(-np.sum(grid**2, axis=1) / 2)
    turn = np.linspace(0, 2 * np.pi, 37)

    @functools.cache
    def exact_nll(image: int) -> float:
        return float(-np.logaddexp.reduce(log_prior + Normal(decoded, sigma).log_prob(images[image]).sum(axis=1)))

    picture = Picture(1, 1.3)
    plane, pictures = picture.panels
    plane.setup("The codes of the digits", ("code $h_1$", -3.3, 3.3), ("code $h_2$", -3.3, 3.3), paper=True)
    plane.curve(2 * np.cos(turn), 2 * np.sin(turn), GUIDE, "the prior, at 2 widths", width=1.5)
    for digit in np.unique(digits).astype(int):
        across, up = codes[digits == digit].T
        plane.points(across[:25], up[:25], class_role(digit), size=3, alpha=0.6)
        plane.note(np.median(across), np.median(up), str(digit), bold=True)
    pictures.setup(
        "", ("", 0, 17), ("", -9.2, 1.2), xticks={4: "the image", 13: "the code, decoded"}, yticks=[], paper=True
    )

    def scenery(image: int) -> None:
        _show_image(pictures, images[image], 0)

    def draw(h1: float, h2: float, width: float, image: int) -> Numbers:
        code = np.array([h1, h2])
        _show_image(pictures, decode(code[None])[0], 9)
        plane.curve(h1 + 2 * width * np.cos(turn), h2 + 2 * width * np.sin(turn), MODEL, "your guess $q$, at 2 widths")
        plane.mark(h1, h2, moves=("h1", "h2"), anywhere=True, size=7)
        log_probs = Normal(decode(code + width * offsets), sigma).log_prob(images[image]).sum(axis=1)
        reconstruction = -float(np.average(log_probs, weights=weights))
        kl = float(np.sum((code**2 + width**2 - 1) / 2 - np.log(width)))
        return {
            "reconstruction": reconstruction,
            "KL to the prior": kl,
            "bound": reconstruction + kl,
            "NLL": exact_nll(image),
        }

    def encoded(image: int) -> dict[str, float]:
        return dict(zip(["h1", "h2"], np.clip(codes[image], -_FARTHEST_CODE, _FARTHEST_CODE), strict=True))

    return Scene(
        picture,
        draw,
        {
            "h1": Slider("h₁  code", -_FARTHEST_CODE, _FARTHEST_CODE, start=0, step=0.02),
            "h2": Slider("h₂  code", -_FARTHEST_CODE, _FARTHEST_CODE, start=0, step=0.02),
            "width": Slider("s  width of q", 0.01, 1, start=0.2, log=True),
            "image": Slider("which image", 0, min(len(images), 10) - 1, start=0, step=1),
        },
        scenery=scenery,
        buttons={"Ask the encoder": encoded},
        alt="The codes of handwritten digits form clusters in a plane, mostly inside the prior's circle. Beside them, "
        "one real image and the blurrier image that the chosen code decodes to.",
    )
