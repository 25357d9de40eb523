import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import integrate, optimize, special, stats

import mlteach as ml
from mlteach.exercises.build_a_likelihood import between_visits_nll, share_family, weibull_log_prob, wind_log_prob
from mlteach.explorers.build_a_likelihood import huber_sample, remission_times
from tests.explorers.driving import drive
from tools.lessons.source import find_sources, read_cells

CELLS = read_cells(*find_sources(["13"]))
RESIDUALS = huber_sample(100, seed=13)
TRUE_TIMES = stats.expon(scale=20)


def test_stretched_density():
    def expected(u, mu):
        truth, model = stats.lognorm(0.5), stats.lognorm(0.5, scale=np.exp(mu))
        return {
            "y": np.exp(u),
            "log y": u,
            "loss of u": -stats.norm.logpdf(u, mu, 0.5),
            "loss of y": -model.logpdf(np.exp(u)),
            "KL over u": ml.kl(ml.Normal(0, 0.5), ml.Normal(mu, 0.5)),
            "KL over y": ml.kl(truth, model),
        }

    drive(ml.explorers.stretched_density(), expected)


def over_the_line(function):
    """The integral of an even function."""
    return 2 * integrate.quad(function, 0, np.inf)[0]


def huber_area(scale):
    return over_the_line(lambda r: np.exp(-special.huber(1, r / scale)))


def huber_numbers(scale):
    area, true_area, bare = huber_area(scale), huber_area(1), special.huber(1, RESIDUALS / scale).mean()

    def kl_integrand(r):
        true_loss = special.huber(1, r) + np.log(true_area)
        return np.exp(-true_loss) * (special.huber(1, r / scale) + np.log(area) - true_loss)

    return {
        "area Z": area,
        "Huber's loss": bare,
        "log Z": np.log(area),
        "mean NLL": bare + np.log(area),
        "KL from the truth": over_the_line(kl_integrand),
    }


def test_forgotten_normaliser():
    drive(ml.explorers.forgotten_normaliser(), huber_numbers)


def test_the_button_finds_the_lowest_huber_nll():
    explorer = ml.explorers.forgotten_normaliser()
    explorer.press("Go to the lowest NLL")
    best = optimize.minimize_scalar(lambda scale: huber_numbers(scale)["mean NLL"], bounds=(0.3, 6))
    assert explorer.settings["scale"] == pytest.approx(best.x, rel=1e-4)


def test_the_residuals_come_from_the_huber_density():
    draws, area = huber_sample(200_000, seed=0), huber_area(1)
    for end in (-2, 0, 0.5, 3):
        below = 0.5 + integrate.quad(lambda r: np.exp(-special.huber(1, r)) / area, 0, end)[0]
        assert np.mean(draws < end) == pytest.approx(below, abs=4e-3)


def test_end_of_study():
    def expected(end, n):
        times = remission_times(n)
        recorded, censored = np.minimum(times, end), times > end

        def censored_loss(m):
            return -np.mean(np.where(censored, stats.expon.logsf(recorded, 0, m), stats.expon.logpdf(recorded, 0, m)))

        best = optimize.minimize_scalar(censored_loss, bounds=(1, 100))
        means = {
            "rows dropped": stats.expon.fit(times[~censored], floc=0)[1],
            "face value": stats.expon.fit(recorded, floc=0)[1],
            "censored": best.x,
        }
        return {
            **{f"m, {name}": mean for name, mean in means.items()},
            **{f"KL, {name}": ml.kl(TRUE_TIMES, stats.expon(scale=mean)) for name, mean in means.items()},
            "censored loss": best.fun,
        }

    drive(ml.explorers.end_of_study(), expected)


def test_curvature_bowl():
    def expected(b, n):
        times = remission_times(n)
        exponential = sm.GLM(times, np.ones(n), sm.families.Gamma(sm.families.links.Log())).fit(scale=1.0)
        losses = [-stats.expon.logpdf(times, scale=np.exp(value)).sum() for value in (b, exponential.params[0])]
        # The log of a gamma variable has the trigamma function as its variance. The explorer only simulates it.
        scatter = explorer.numbers["scatter of the studies"]
        assert scatter == pytest.approx(np.sqrt(special.polygamma(1, n)), rel=0.04)
        return {
            "rise in the summed NLL": losses[0] - losses[1],
            "n × KL": n * ml.kl(TRUE_TIMES, stats.expon(scale=np.exp(b))),
            "standard error": exponential.bse[0],
            "scatter of the studies": scatter,
        }

    explorer = ml.explorers.curvature_bowl()
    drive(explorer, expected)


def test_one_standard_error_costs_half_a_nat():
    explorer = ml.explorers.curvature_bowl()
    explorer.set(n=200)
    explorer.press("Go to the best fit")
    assert explorer.numbers["rise in the summed NLL"] == pytest.approx(0, abs=1e-9)
    explorer.press("Go 1 standard error up")
    assert explorer.numbers["rise in the summed NLL"] == pytest.approx(0.5, abs=0.02)


def test_the_share_density_is_the_slope_of_its_cumulative_probability():
    y = np.linspace(0.01, 0.99, 2001)
    slope = np.gradient(stats.norm.cdf(special.logit(y), 0.5, 0.8), y)
    np.testing.assert_allclose(np.exp(share_family(y, 0.5, 0.8)[0]), slope, atol=1e-4)


def test_the_wind_is_rayleigh_and_a_visit_is_an_interval():
    early, late = np.array([0.5, 3.0, 7.0]), np.array([2.0, 9.0, np.inf])
    np.testing.assert_allclose(wind_log_prob(early, 2.5), stats.rayleigh.logpdf(early, scale=2.5))
    probabilities = TRUE_TIMES.cdf(late) - TRUE_TIMES.cdf(early)
    assert between_visits_nll(early, late, 20) == pytest.approx(-np.log(probabilities).mean())


def test_the_censored_weibull_is_scipys():
    t, relapsed, weibull = np.array([0.5, 3.0, 7.0]), np.array([1, 0, 1]), stats.weibull_min(1.7, scale=4)
    expected = np.where(relapsed, weibull.logpdf(t), weibull.logsf(t))
    np.testing.assert_allclose(weibull_log_prob(t, relapsed, 1.7, 4), expected)


def test_the_fit_to_records_of_two_numbers_has_its_closed_form():
    found = {"np": np, "ml": ml, "stats": stats}
    for definition in ("class Between", "def examined"):
        exec(next(cell.text for cell in CELLS if definition in cell.text), found)
    # Of the 11 six-week spells that began with a patient well, 8 ended so, and that share estimates exp(−6 / m).
    assert np.exp(found["visits"].params["log_m"]) == pytest.approx(-6 / np.log(8 / 11), rel=1e-4)


def run_worked_solution(containing, **given):
    """The names that its code defines, and its text on one line. No notebook runs that code."""
    (solution,) = (cell.text for cell in CELLS if cell.role == "solution" and containing in cell.text)
    found = {"np": np, "ml": ml, **given}
    exec("".join(re.findall(r"```python\n(.*?)```", solution, flags=re.DOTALL)), found)
    return found, " ".join(solution.split())


def test_the_worked_weibull_fit_is_scipys_and_gives_the_numbers_that_it_states():
    treated = ml.datasets.load("remission").query("treatment == '6-MP'")
    weeks, relapsed = treated["weeks"].to_numpy(), treated["relapsed"].to_numpy()
    given = {"np": np, "ml": ml, "weeks": weeks, "relapsed": relapsed}
    exec(next(cell.text for cell in CELLS if "class MyCensoredWeibull" in cell.text), given)
    found, prose = run_worked_solution("weibull_fit", **given)
    best = found["weibull_fit"]

    k, _, s = stats.weibull_min.fit(stats.CensoredData.right_censored(weeks, relapsed == 0), floc=0)
    assert np.exp([best.params["log_k"], best.params["log_s"]]) == pytest.approx([k, s], rel=1e-4)
    assert any(f"$k = {k:.2f}$ and $s = {s:.1f}$" in " ".join(cell.text.split()) for cell in CELLS)
    assert rf"{np.log(k):.2f} \pm {best.standard_errors['log_k']:.2f}" in prose


def test_the_projects_worked_solution_gives_the_numbers_that_it_states():
    found, prose = run_worked_solution("class Reported")
    mu, reports, deaths = found["mu"], found["reports"], found["deaths"]

    assert mu / (1 - np.exp(-mu)) == pytest.approx(reports.mean(), rel=1e-5)
    assert (
        "{mu:.2f}$, and about {missing:.0f} missing cases, perhaps {fewest:.0f} to {most:.0f}".format(**found) in prose
    )
    assert found["recovered"] == pytest.approx(0.7, abs=0.03)
    assert found["from_other_starts"] == pytest.approx([mu, mu], rel=1e-4)
    assert f"There are {np.sum(reports >= 3)} reports" in prose
    assert 0.1 < np.mean(np.array(found["large_counts"]) < np.sum(reports >= 3)) < 0.9
    assert f"There were {np.sum(deaths == 0)} zeros" in prose
    assert found["fewest"] < np.sum(deaths == 0) < found["most"]
    assert f"{reports.mean():.2f}$, twice the mean of the full table, {deaths.mean():.2f}" in prose
