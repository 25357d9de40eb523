"""The explorers of lesson 13."""

import math

import numpy as np

from mlteach.interaction.controls import Slider
from mlteach.interaction.scene import Numbers, Scene, as_widget
from mlteach.maths.checks.inputs import Array
from mlteach.maths.distributions import Normal
from mlteach.pictures.picture import Picture
from mlteach.pictures.style import BEST, CONTRAST, DATA, GUIDE, LOSS, MODEL, THIRD, TRUTH

TRUE_MEAN_WEEKS = 20.0
HUBER_AREA = math.sqrt(2 * math.pi) * math.erf(math.sqrt(0.5)) + 2 * math.exp(-0.5)


@as_widget
def stretched_density() -> Scene:
    """A strip of a normal density over u, and the same strip after the change of variables y = exp(u) (lesson 13)."""
    sigma, strip_width = 0.5, 0.2
    u_grid, y_grid = np.linspace(-2, 2, 120), np.geomspace(0.02, 5, 140)
    every_y = np.geomspace(0.02, 50, 1500)

    def over_u(u: Array | float, mu: float) -> Array:
        return np.exp(Normal(mu, sigma).log_prob(u))

    def over_y(y: Array | float, mu: float) -> Array:
        return over_u(np.log(y), mu) / y

    picture = Picture(1, 1.3)
    before, after = picture.panels
    before.setup("A normal density over $u$", ("$u$", -2, 2), ("density of $u$", 0, 1.3))
    after.setup("The same probability, spread over $y = e^u$", ("$y$", 0, 5), ("density of $y$", 0, 1.3))
    before.curve(u_grid, over_u(u_grid, 0), TRUTH, "truth")
    after.curve(y_grid, over_y(y_grid, 0), TRUTH)

    def draw(u: float, mu: float) -> Numbers:
        y = math.exp(u)
        strip = u + np.linspace(-strip_width / 2, strip_width / 2, 15)
        before.curve(u_grid, over_u(u_grid, mu), MODEL, "model")
        after.curve(y_grid, over_y(y_grid, mu), MODEL)
        before.band(strip, 0, over_u(strip, mu), LOSS, "two strips of equal area", alpha=0.4)
        after.band(np.exp(strip), 0, over_y(np.exp(strip), mu), LOSS, alpha=0.4)
        before.mark(mu, float(over_u(mu, mu)), moves=("mu", None))
        before.rule(LOSS, x=u, moves="u", anywhere=True)
        after.mark(y, float(over_y(y, mu)), LOSS, moves=lambda y, _: {"u": math.log(max(y, y_grid[0]))}, anywhere=True)
        true = over_y(every_y, 0)
        return {
            "y": y,
            "log y": u,
            "loss of u": -math.log(over_u(u, mu)),
            "loss of y": -math.log(over_y(y, mu)),
            "KL over u": mu**2 / (2 * sigma**2),
            "KL over y": float(np.trapezoid(true * np.log(true / over_y(every_y, mu)), every_y)),
        }

    return Scene(
        picture,
        draw,
        {
            "u": Slider("u  place of the strip", -1, 1.1, start=0.8),
            "mu": Slider("μ  model's mean of u", -0.3, 0.8, start=0.4),
        },
        alt="On the left, a narrow strip is shaded under a normal density over u. On the right, the exponential of u "
        "has a lopsided density, under which the same strip is wider and lower, and has the same area.",
    )


def huber(u: Array) -> Array:
    return np.where(np.abs(u) <= 1, u**2 / 2, np.abs(u) - 0.5)


def huber_sample(n: int, seed: int) -> Array:
    """Draws from the Huber density of scale 1, by inverting its cumulative area."""
    grid = np.linspace(-20, 20, 4001)
    area = np.cumsum(np.exp(-huber(grid)))
    return np.asarray(np.interp(np.random.default_rng(seed).uniform(size=n), area / area[-1], grid))


def best_huber_scale(y: Array) -> float:
    """The NLL is flat where s² is the mean of y · clip(y, −s, s). Each pass at least halves the error in log s."""
    scale = 1.0
    for _ in range(50):
        scale = math.sqrt(np.mean(y * np.clip(y, -scale, scale)))
    return scale


@as_widget
def forgotten_normaliser() -> Scene:
    """Huber's loss against its scale: alone it falls for ever, and with log Z it has a minimum (lesson 13)."""
    y = huber_sample(100, seed=13)
    grid, scales, every_y = np.linspace(-7, 7, 281), np.geomspace(0.3, 6, 60), np.linspace(-20, 20, 801)
    true_probabilities = np.exp(-huber(every_y)) / np.exp(-huber(every_y)).sum()

    def shape_term(scale: float) -> float:
        return float(np.mean(huber(y / scale)))

    def kl(scale: float) -> float:
        return float(true_probabilities @ (huber(every_y / scale) - huber(every_y))) + math.log(scale)

    shape_terms, log_areas = np.array([shape_term(scale) for scale in scales]), np.log(scales * HUBER_AREA)
    best = best_huber_scale(y)
    scale_axis, ticks = ("scale $s$", scales[0], scales[-1]), {0.3: "0.3", 1: "1", 3: "3", 6: "6"}

    picture = Picture(1.3, 1, 1)
    data, losses, divergence = picture.panels
    data.setup("A wider shape has more area", ("residual $r$", -7, 7), ("height", 0, 1.2))
    heights, edges = np.histogram(y, np.linspace(-7, 7, 21), density=True)
    data.boxes(edges[:-1], 0, edges[1:], heights, DATA, "data", alpha=0.18)
    data.curve(grid, np.exp(-huber(grid)) / HUBER_AREA, TRUTH, "truth")
    losses.setup("Only the sum has a bottom", scale_axis, ("nats", -0.3, 4), xscale="log", xticks=ticks)
    losses.curve(scales, shape_terms, CONTRAST, "bare shape, and its loss")
    losses.curve(scales, log_areas, THIRD, r"$\log Z$")
    losses.curve(scales, shape_terms + log_areas, LOSS, "mean NLL")
    losses.mark(best, shape_term(best) + math.log(best * HUBER_AREA), BEST)
    divergence.setup("KL from the truth", scale_axis, ("nats", -0.1, 1.7), xscale="log", xticks=ticks)
    divergence.curve(scales, [kl(scale) for scale in scales], DATA)

    def draw(scale: float) -> Numbers:
        shape, area = np.exp(-huber(grid / scale)), scale * HUBER_AREA
        loss = shape_term(scale) + math.log(area)
        data.curve(grid, shape, CONTRAST)
        data.curve(grid, shape / area, MODEL, "shape / $Z$")
        data.mark(scale, math.exp(-0.5), moves=("scale", None), anywhere=True)
        losses.mark(scale, shape_term(scale), CONTRAST)
        losses.mark(scale, loss, moves=("scale", None), anywhere=True)
        divergence.mark(scale, kl(scale), moves=("scale", None), anywhere=True)
        return {
            "area Z": area,
            "Huber's loss": shape_term(scale),
            "log Z": math.log(area),
            "mean NLL": loss,
            "KL from the truth": kl(scale),
        }

    return Scene(
        picture,
        draw,
        {"scale": Slider("s  scale", 0.3, 6, start=0.5, log=True)},
        buttons={"Go to the lowest NLL": lambda: {"scale": best}},
        alt="A histogram of residuals under Huber's shape and the density made from it. As the scale grows, Huber's "
        "loss falls for ever while log Z rises. Their sum, the mean NLL, is lowest near where the KL is.",
    )


def remission_times(n: int) -> Array:
    """A larger n keeps the earlier patients."""
    return np.random.default_rng(15).exponential(TRUE_MEAN_WEEKS, size=n)


def exponential_kl(mean: Array | float) -> Array:
    """From the true remission times to an exponential with this mean."""
    return np.asarray(np.log(mean / TRUE_MEAN_WEEKS) + TRUE_MEAN_WEEKS / mean - 1)


def _three_readings(times: Array, end: float) -> dict[str, tuple[float, float]]:
    """For each way to read the records, the share of its rows that count as relapses, and their mean time."""
    relapsed, recorded = times <= end, np.minimum(times, end)
    return {
        "rows dropped": (1.0, float(times[relapsed].mean())),
        "face value": (1.0, float(recorded.mean())),
        "censored": (float(relapsed.mean()), float(recorded.mean())),
    }


@as_widget
def end_of_study() -> Scene:
    """Three estimates of a mean time, and their KLs, when the study ends before every time is seen (lesson 13)."""
    patients_drawn = 25
    everyone, means, ends = remission_times(1000), np.geomspace(1.5, 80, 70), np.linspace(6, 80, 38)
    times, rows = np.sort(everyone[:patients_drawn]), np.arange(1, patients_drawn + 1)
    roles = {"rows dropped": THIRD, "face value": CONTRAST, "censored": MODEL}

    picture = Picture(1.2, 1, 1)
    patients, losses, divergence = picture.panels
    patients.setup(f"The first {patients_drawn} patients", ("weeks", 0, 83), ("patient", 0, patients_drawn + 1))
    patients.segments(0, rows, times, rows, GUIDE, "never seen")
    losses.setup(
        "Three losses, three answers",
        ("mean $m$ (weeks)", means[0], means[-1]),
        ("loss (nats)", 0, 6),
        xscale="log",
        xticks={2: "2", 5: "5", 20: "20", 60: "60"},
    )
    losses.rule(TRUTH, "true mean", x=TRUE_MEAN_WEEKS)
    divergence.setup("KL of each answer", ("end of the study (weeks)", 0, 83), ("nats", -0.15, 3))

    def scenery(n: int) -> None:
        readings = [_three_readings(everyone[:n], end) for end in ends]
        for name, role in roles.items():
            share_relapsed, mean_time = np.transpose([reading[name] for reading in readings])
            divergence.curve(ends, exponential_kl(mean_time / share_relapsed), role)

    def draw(end: float, n: int) -> Numbers:
        seen = times <= end
        patients.segments(0, rows, np.minimum(times, end), rows, DATA)
        patients.points(times[seen], rows[seen], DATA, "relapse")
        patients.points(end, rows[~seen], MODEL, "still well", marker=">", size=6)
        for panel in (patients, divergence):
            panel.rule(LOSS, x=end, moves="end", anywhere=True)
        estimates, kls, lowest = {}, {}, {}
        for name, (share_relapsed, mean_time) in _three_readings(everyone[:n], end).items():
            best, role = mean_time / share_relapsed, roles[name]
            lowest[name] = share_relapsed * math.log(best) + mean_time / best
            losses.curve(means, share_relapsed * np.log(means) + mean_time / means, role, name)
            losses.mark(best, lowest[name], role, marker=role.marker)
            divergence.mark(end, float(exponential_kl(best)), role, marker=role.marker)
            estimates[f"m, {name}"], kls[f"KL, {name}"] = best, float(exponential_kl(best))
        return {**estimates, **kls, "censored loss": lowest["censored"]}

    return Scene(
        picture,
        draw,
        {
            "end": Slider("end of the study", 6, 80, start=18, step=1),
            "n": Slider("n  patients", patients_drawn, len(everyone), start=100, step=25),
        },
        scenery=scenery,
        alt="Each patient is a line that ends in a relapse or is cut off by the end of the study. Dropping the cut "
        "rows, or taking them at face value, gives a loss whose lowest point is far below the true mean, and a large "
        "KL. The censored loss is lowest near the true mean.",
    )


@as_widget
def curvature_bowl() -> Scene:
    """The summed NLL and the KL as one bowl, whose width is the scatter of repeated estimates (lesson 13)."""
    everyone, true_b = remission_times(200), math.log(TRUE_MEAN_WEEKS)
    b_axis = ("$b$, the log of the mean", 1.8, 4.2)
    grid, edges = np.linspace(*b_axis[1:], 241), np.linspace(*b_axis[1:], 61)

    def best(n: int) -> float:
        return math.log(everyone[:n].mean())

    def rise(b: Array | float, n: int) -> Array:
        """The summed NLL, less its lowest value."""
        return np.asarray(n * (b - best(n) + np.exp(best(n) - b) - 1))

    def repeated_estimates(n: int) -> Array:
        # The mean of n exponential times has a gamma distribution, so each study takes one draw.
        return np.log(np.random.default_rng(0).gamma(n, TRUE_MEAN_WEEKS / n, size=5000))

    picture = Picture(1, 1, 1)
    loss, divergence, studies = picture.panels
    loss.setup("One study's summed NLL", b_axis, ("nats above the lowest", -0.2, 4))
    divergence.setup(r"$n \times$ KL from the truth", b_axis, ("nats", -0.2, 4))
    studies.setup("Estimates from 5000 studies", b_axis, ("density", 0, 6))
    loss.rule(GUIDE, "half a nat", y=0.5)
    for panel in picture.panels:
        panel.rule(TRUTH, "truth", x=true_b)

    def scenery(n: int) -> None:
        error = 1 / math.sqrt(n)
        loss.boxes(best(n) - error, -0.2, best(n) + error, 4, MODEL, "± 1 standard error", alpha=0.13)
        loss.curve(grid, rise(grid, n), LOSS)
        loss.curve(grid, n * (grid - best(n)) ** 2 / 2, CONTRAST, "from the curvature alone")
        divergence.curve(grid, n * exponential_kl(np.exp(grid)), LOSS)
        divergence.curve(grid, n * (grid - true_b) ** 2 / 2, CONTRAST)
        estimates = repeated_estimates(n)
        heights = np.histogram(estimates, edges)[0] / (len(estimates) * np.diff(edges))
        studies.boxes(edges[:-1], 0, edges[1:], heights, DATA, alpha=0.25)
        studies.curve(grid, np.exp(Normal(true_b, error).log_prob(grid)), CONTRAST)

    def draw(b: float, n: int) -> Numbers:
        scaled_kl = n * float(exponential_kl(math.exp(b)))
        loss.mark(b, float(rise(b, n)), label="your $b$", moves=("b", None), anywhere=True)
        divergence.mark(b, scaled_kl, moves=("b", None), anywhere=True)
        return {
            "rise in the summed NLL": float(rise(b, n)),
            "n × KL": scaled_kl,
            "standard error": 1 / math.sqrt(n),
            "scatter of the studies": float(repeated_estimates(n).std()),
        }

    return Scene(
        picture,
        draw,
        {
            "b": Slider("b  log of the mean", *b_axis[1:], start=3.6),
            "n": Slider("n  patients", 4, len(everyone), start=10, step=1, log=True),
        },
        scenery=scenery,
        buttons={
            "Go to the best fit": lambda n: {"b": best(n)},
            "Go 1 standard error up": lambda n: {"b": best(n) + 1 / math.sqrt(n)},
        },
        alt="The summed NLL of one study and n times the KL are two bowls of the same shape, each close to a parabola. "
        "A histogram of the estimates from many studies follows the normal density that this parabola predicts.",
    )
