"""The explorers of lesson 17."""

import functools

import numpy as np

from mlteach import datasets
from mlteach.interaction.controls import Choice, Slider
from mlteach.interaction.scene import Numbers, Scene, as_widget
from mlteach.maths.checks.inputs import Array
from mlteach.maths.special import expit, log_expit, log_softmax
from mlteach.pictures.panel import Panel
from mlteach.pictures.picture import Picture
from mlteach.pictures.style import CONTRAST, DATA, GUIDE, LOSS, MODEL, TRUTH

MOST_PAIRS, PRIOR_WIDTH = 10_000, 3.0


def film_words() -> tuple[Array, Array, Array]:
    """The words, the start's probabilities among them, and their rewards for praise."""
    words, probabilities, scores = datasets.columns("film_words", "word", "probability", "reward")
    return words, probabilities / probabilities.sum(), scores / 4


def _set_up_words(panel: Panel, title: str, words: Array, widest: float) -> Array:
    """The height of each word's bar."""
    heights = -np.arange(len(words), dtype=float)
    names = dict(zip(heights.tolist(), words, strict=True))
    panel.setup(title, ("probability", 0, widest), ("", heights[-1] - 0.6, 0.6), yticks=names)
    return heights


@as_widget
def tilted_words() -> Scene:
    """GPT-2's next word, tilted towards a reward, and the KL that each gain in reward takes (lesson 17)."""
    words, start, praise = film_words()
    slider = Slider("β  weight of the KL", 0.01, 10, start=1, log=True)
    betas, rewards = np.geomspace(slider.low, slider.high, 121), {"praise": praise, "dislike": -praise}

    def tilt(beta: Array | float, reward: str) -> tuple[Array, Array, Array]:
        """The probabilities, their KL to the start, and their mean reward."""
        log_probs = log_softmax(np.log(start) + rewards[reward] / np.asarray(beta)[..., None])
        probs = np.exp(log_probs)
        return probs, np.sum(probs * (log_probs - np.log(start)), axis=-1), probs @ rewards[reward]

    picture = Picture(1, 1)
    bars, frontier = picture.panels
    heights = _set_up_words(bars, "I thought the film was…", words, 1)
    bars.points(start, heights, DATA, "start", marker="|", size=11, width=2)
    frontier.setup("The most reward for each KL", ("KL to the start (nats)", -0.1, 4), ("mean reward", -1.5, 2.5))

    def scenery(reward: str) -> None:
        frontier.curve(*tilt(betas, reward)[1:], LOSS, "the tilt at every β")

    def draw(beta: float, reward: str) -> Numbers:
        probs, kl, mean = tilt(beta, reward)
        bars.boxes(0, heights - 0.35, probs, heights + 0.35, MODEL, "tilted model", alpha=0.7)
        frontier.curve([kl - 5, kl + 5], [mean - 5 * beta, mean + 5 * beta], GUIDE, "equal loss", width=1.5)

        def beta_at(wanted: float, _: float) -> dict[str, float]:
            return {"beta": float(np.interp(wanted, tilt(betas, reward)[1][::-1], betas[::-1]))}

        frontier.mark(float(kl), float(mean), moves=beta_at, anywhere=True)
        return {"mean reward": float(mean), "KL to the start": float(kl), "loss J": float(beta * kl - mean)}

    return Scene(
        picture,
        draw,
        {"beta": slider, "reward": Choice("reward", list(rewards))},
        scenery=scenery,
        alt="Bars show twelve words that may follow 'I thought the film was', tilted towards 'great', 'good' and "
        "'fantastic'. A curve of mean reward against KL rises steeply and then levels off.",
    )


def preference_counts(pairs: int) -> Array:
    """How often each word beat each other one. More pairs keep the earlier ones."""
    _, start, rewards = film_words()
    draws = np.random.default_rng(17).random((MOST_PAIRS, 3))[:pairs]
    first, second = np.searchsorted(np.cumsum(start), draws[:, :2]).T
    first_wins = draws[:, 2] < expit(rewards[first] - rewards[second])
    wins = np.zeros((len(start), len(start)))
    np.add.at(wins, (np.where(first_wins, first, second), np.where(first_wins, second, first)), 1)
    return wins


def _implicit_rewards(wins: Array) -> Array:
    """Minimise the summed DPO loss, with a wide normal prior, by Newton's method."""
    rewards, games = np.zeros(len(wins)), wins + wins.T
    for _ in range(12):
        chance = expit(rewards[:, None] - rewards)
        slope, bends = (games * chance - wins).sum(axis=1) + rewards / PRIOR_WIDTH**2, games * chance * (1 - chance)
        rewards = rewards - np.linalg.solve(np.diag(bends.sum(axis=1) + PRIOR_WIDTH**-2) - bends, slope)
    return rewards


@as_widget
def dpo_on_pairs() -> Scene:
    """DPO on more and more preferences, and its KL to the exact optimum (lesson 17)."""
    words, start, rewards = film_words()
    sizes = np.geomspace(10, MOST_PAIRS, 31).round().astype(int)
    true_chances = expit(rewards[:, None] - rewards)

    @functools.cache
    def fitted(pairs: int) -> tuple[Array, float]:
        """The implicit rewards, and their mean loss on the pairs."""
        wins = preference_counts(pairs)
        implicit = _implicit_rewards(wins)
        return implicit, float(-np.sum(wins * log_expit(implicit[:, None] - implicit)) / pairs)

    def expected_loss(implicit: Array) -> float:
        return float(-2 * start @ (true_chances * log_expit(implicit[:, None] - implicit)) @ start)

    def kl_to_optimum(implicit: Array, beta: float) -> Array:
        model, best = (log_softmax(np.log(start) + each / beta) for each in (implicit, rewards))
        return np.asarray(np.sum(np.exp(model) * (model - best), axis=-1))

    sweep = np.array([fitted(size)[0] for size in sizes.tolist()])
    picture = Picture(1.1, 1, 1)
    bars, losses, divergence = picture.panels
    heights = _set_up_words(bars, "What DPO learns", words, 1)
    pairs_axis, ticks = ("pairs $n$", 8, 12_500), {10: "10", 100: "100", 1000: "1k", 10_000: "10k"}
    losses.setup("The DPO loss", pairs_axis, ("nats", 0.2, 1.2), xscale="log", xticks=ticks)
    losses.rule(TRUTH, y=expected_loss(rewards))
    losses.curve(sizes, [fitted(size)[1] for size in sizes.tolist()], LOSS, "on its pairs")
    losses.curve(sizes, list(map(expected_loss, sweep)), CONTRAST, "on new pairs")
    divergence.setup("KL to the optimum", pairs_axis, ("nats", 1e-4, 10), xscale="log", yscale="log", xticks=ticks)

    def draw(pairs: int, beta: float) -> Numbers:
        implicit, loss = fitted(pairs)
        kl = float(kl_to_optimum(implicit, beta))
        model, best = (np.exp(log_softmax(np.log(start) + each / beta)) for each in (implicit, rewards))
        bars.boxes(0, heights - 0.35, model, heights + 0.35, MODEL, "DPO's model", alpha=0.7)
        bars.points(best, heights, TRUTH, "exact optimum", size=6)
        losses.mark(pairs, loss, moves=("pairs", None), anywhere=True)
        divergence.curve(sizes, kl_to_optimum(sweep, beta), DATA)
        divergence.mark(pairs, kl, moves=("pairs", None), anywhere=True)
        return {"loss on its pairs": loss, "loss on new pairs": expected_loss(implicit), "KL to the optimum": kl}

    return Scene(
        picture,
        draw,
        {
            "pairs": Slider("n  pairs", 10, MOST_PAIRS, start=50, step=1, log=True),
            "beta": Slider("β  weight of the KL", 0.2, 3, start=0.5, log=True),
        },
        alt="With 50 pairs, the bars of DPO's model miss the marks of the exact optimum. As pairs are added, its "
        "losses on old and new pairs meet above zero, and its KL to the optimum falls towards zero.",
    )
