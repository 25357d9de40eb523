import re

import numpy as np
import pytest
from scipy import special, stats

import mlteach as ml
from tests.explorers.driving import drag, drive, move, press, shown
from tools.lessons.source import NOTEBOOKS, read_cells

FAMILIES = {
    "normal_model": stats.norm,
    "bernoulli_model": lambda z: stats.bernoulli(special.expit(z)),
    "poisson_model": lambda z: stats.poisson(np.exp(z)),
}
every_model = pytest.mark.parametrize("name", FAMILIES)


CODE = [cell for cell in read_cells(NOTEBOOKS / "source" / "12_neural_networks.py") if cell.cell_type == "code"]


def rerun(names, words, edits=()):
    """Run the cell that holds `words`, as a learner would after the edits. Give an explorer if it ends in one."""
    (cell,) = (cell for cell in CODE if words in cell.text)
    text = cell.text
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    exec(text.replace("ml.explorers.", "explorer = ml.explorers."), names)
    return names.pop("explorer", None)


@pytest.fixture(scope="module")
def lesson():
    names = {}
    for cell in CODE:
        exec(cell.text, names)
    return names


@pytest.fixture
def definitions():
    """A learner's own copy of the lesson's functions, with nothing trained."""
    names = {}
    for cell in CODE:
        if cell.role != "explorer" and not re.search("from_six_starts|candidates|new_misses", cell.text):
            exec(cell.text, names)
    return names


def outputs(x, theta):
    return theta[-1] + sum(v * np.tanh(w * x + b) for w, b, v in zip(*np.split(theta[:-1], 3), strict=True))


@every_model
def test_network_training(lesson, name):
    model, family = lesson[name], FAMILIES[name]
    training, held_out = lesson["simulate"](model)
    history = lesson["train"](model, *training)

    def loss(step, x, y):
        predicted = family(outputs(x, history[step]))
        return -np.mean(predicted.logpdf(y) if family is stats.norm else predicted.logpmf(y))

    def expected(step):
        true_z, z = outputs(held_out[0], lesson["true_theta"]), outputs(held_out[0], history[step])
        if family is stats.norm:
            divergences = (true_z - z) ** 2 / 2
        else:
            counts = np.arange(60)[:, None]
            divergences = special.rel_entr(family(true_z).pmf(counts), family(z).pmf(counts)).sum(axis=0)
        return {
            "training NLL": loss(step, *training),
            "held-out NLL": loss(step, *held_out),
            "KL from the truth": divergences.mean(),
        }

    explorer = ml.explorers.network_training(
        model, history, training, held_out, truth=lambda x: model(x, lesson["true_theta"])
    )
    drive(explorer, expected)
    assert drag(explorer, 2, 4990, 0.1)["step"] == 5000
    stop = press(explorer, "Go to the lowest held-out NLL")["step"]
    assert stop == min(history, key=lambda step: loss(step, *held_out))
    divergences = {step: shown(move(explorer, step=step))["KL from the truth"] for step in history}
    assert divergences[stop] < min(divergences.values()) + 0.01
    assert 1.4 * divergences[stop] < min(divergences[0], divergences[10_000])


@every_model
def test_training_always_descends_and_does_not_amplify_rounding(lesson, name):
    model = lesson[name]
    (x, y), _ = lesson["simulate"](model)
    history = lesson["train"](model, x, y)
    theta = history[0] + 1e-13 * np.random.default_rng(1).normal(size=len(history[0]))
    gradient = lesson["gradient"](model, theta, x, y)
    for _ in range(10_000):
        theta = theta - 0.02 * gradient
        previous, gradient = gradient, lesson["gradient"](model, theta, x, y)
        assert previous @ gradient > 0, "a step overshot"
    np.testing.assert_allclose(theta, history[10_000], rtol=0, atol=1e-10)


@pytest.mark.parametrize(("name", "eta"), [("normal_model", 0.5), ("poisson_model", 0.5), ("poisson_model", 50)])
def test_too_large_a_learning_rate_is_named(lesson, name, eta):
    training, _ = lesson["simulate"](lesson[name])
    with pytest.raises(ValueError, match=f"learning rate below eta={eta}"):
        lesson["train"](lesson[name], *training, eta=eta)


def test_a_poor_start_can_be_a_level_stretch_and_not_a_valley(lesson):
    model = lesson["normal_model"]
    training, _ = lesson["simulate"](model)
    history = lesson["train"](model, *training, units=2, eta=0.2, steps=8000, seed=9)
    early, later, last = (lesson["loss"](model, history[step], *training) for step in (600, 3000, 8000))
    assert early - later < 0.02
    assert later - last > 0.4


def test_twenty_units_find_both_switches_from_any_start(lesson):
    model = lesson["normal_model"]
    training, _ = lesson["simulate"](model)
    ends = [lesson["train"](model, *training, steps=1000, seed=seed)[1000] for seed in range(10)]
    assert max(lesson["loss"](model, theta, *training) for theta in ends) < 1.5


def test_rerunning_a_definition_changes_nothing_and_editing_one_outdates_the_explorer(definitions):
    explorer = rerun(definitions, "truth=lambda")
    before = explorer.numbers
    rerun(definitions, "def normal_model")
    rerun(definitions, "def network")
    assert move(explorer, step=10_000).numbers == before
    assert rerun(definitions, "truth=lambda").numbers == before

    rerun(definitions, "def network", [("np.tanh", "np.sin")])
    assert move(explorer, step=200).numbers == {}
    assert "cell again" in explorer.scene.message


def test_an_interrupted_training_leaves_no_earlier_network_to_show(lesson, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setitem(lesson, "gradient", interrupted)
    with pytest.raises(KeyboardInterrupt):
        rerun(lesson, "truth=lambda")


def test_the_users_names_stay_text(lesson):
    training, held_out = lesson["simulate"](lesson["normal_model"])
    history = lesson["train"](lesson["normal_model"], *training, steps=400)
    explorer = ml.explorers.network_training(
        lesson["normal_model"], history, training, held_out, names=("cost in $ and $", "<b>")
    )
    assert explorer.scene.layout()["panels"][0]["x"]["label"] == ["cost in $ and $"]
    assert list(explorer.numbers) == ["training NLL", "held-out NLL"]


@pytest.mark.parametrize("steps", [[], [0], [0, 1, 10]])
def test_a_history_that_no_slider_can_replay_is_refused(steps):
    with pytest.raises(ValueError, match="evenly spaced"):
        ml.explorers.network_training(ml.Normal, dict.fromkeys(steps, 1), ([0], [0]), ([0], [0]))
