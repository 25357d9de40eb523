import re

import numpy as np
import pytest
from scipy import optimize, stats
from statsmodels.distributions import zipoisson

import mlteach as ml
from mlteach.exercises.what_was_observed import between_visits_nll, weibull_log_prob, zero_inflated_log_prob
from mlteach.explorers.what_was_observed import rating_counts, remission_times
from tests.explorers.driving import drive, move, press
from tools.lessons.source import find_sources, read_cells

CELLS = read_cells(*find_sources(["13b"]))
TRUE_TIMES = stats.expon(scale=20)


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


def test_rating_thresholds():
    def ratings(low, high, z):
        return np.diff(stats.logistic.cdf([-np.inf, low, high, np.inf], z))

    def expected(**settings):
        counts, model = rating_counts(), ratings(**settings)
        return {
            "mean NLL": stats.entropy(counts) + stats.entropy(counts, model),
            "KL between records": stats.entropy(ratings(-1.5, 1.5, 0), model),
        }

    explorer = ml.explorers.rating_thresholds()
    drive(explorer, expected)
    assert 200 * ratings(**press(move(explorer, z=0.5), "Go to the best thresholds")) == pytest.approx(rating_counts())


def test_zero_inflation_is_statsmodels():
    y = np.arange(5)
    np.testing.assert_allclose(zero_inflated_log_prob(y, 0.3, 2), zipoisson.logpmf(y, 2, 0.3))


def test_a_visit_is_an_interval():
    early, late = np.array([0.5, 3.0, 7.0]), np.array([2.0, 9.0, np.inf])
    probabilities = TRUE_TIMES.cdf(late) - TRUE_TIMES.cdf(early)
    assert between_visits_nll(early, late, 20) == pytest.approx(-np.log(probabilities).mean())


def test_the_censored_weibull_is_scipys():
    t, relapsed, weibull = np.array([0.5, 3.0, 7.0]), np.array([1, 0, 1]), stats.weibull_min(1.7, scale=4)
    expected = np.where(relapsed, weibull.logpdf(t), weibull.logsf(t))
    np.testing.assert_allclose(weibull_log_prob(t, relapsed, 1.7, 4), expected)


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
    (deaths,) = ml.datasets.columns("horse_kicks", "deaths")
    reports = deaths[deaths > 0]
    found, prose = run_worked_solution("class Reported", reports=reports)
    mu, missing, error = found["mu"], found["missing"], np.std(found["errors"])

    assert mu / (1 - np.exp(-mu)) == pytest.approx(reports.mean(), rel=1e-5)
    assert f"{mu:.2f}$, and about {missing:.0f} missing cases, give or take 25 to 30" in prose and 25 < error < 30
    assert f"There were {np.sum(deaths == 0)} zeros" in prose
    assert 1 < (np.sum(deaths == 0) - missing) / error < 1.3
    assert f"{reports.mean():.2f}$, twice the mean of the full table, {deaths.mean():.2f}" in prose
