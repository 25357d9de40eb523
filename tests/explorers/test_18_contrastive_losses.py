import numpy as np
import pytest
from scipy import special, stats

import mlteach as ml
from mlteach.explorers.contrastive_losses import CAPTION_ANGLES, PICTURE_ANGLES, best_losses
from tests.explorers.driving import drive


def test_partner_table():
    def expected(angle, temperature):
        pictures, captions = (np.exp(1j * np.radians(each)) for each in (PICTURE_ANGLES, [*CAPTION_ANGLES, angle]))
        logits = np.outer(pictures, captions.conj()).real / temperature
        return {
            "loss of the rows (KL from the labels)": ml.nll(ml.Categorical(logits=logits), np.arange(4)),
            "loss of the columns": ml.nll(ml.Categorical(logits=logits.T), np.arange(4)),
        }

    drive(ml.explorers.partner_table(), expected)


def test_information_bound():
    def expected(n, sigma):
        pair, loss = stats.multivariate_normal(cov=[[1, 1], [1, 1 + sigma**2]]), best_losses(sigma)[n - 1]
        information = stats.norm.entropy() + stats.norm.entropy(scale=np.hypot(1, sigma)) - pair.entropy()
        assert np.log(n) - loss < information + 0.02
        return {
            "correlation": np.sqrt(1 - np.exp(-2 * information)),
            "loss": loss,
            "log N − loss": np.log(n) - loss,
            "mutual information (a KL)": information,
        }

    drive(ml.explorers.information_bound(), expected)


@pytest.mark.parametrize(("n", "sigma"), [(2, 1), (8, 0.2), (64, 0.05)])
def test_the_best_losses_are_those_of_whole_batches(n, sigma):
    x, noise = np.random.default_rng(0).normal(size=(2, 20_000 // n, n))
    y = (x + sigma * noise)[:, None]
    logits = stats.norm.logpdf(y, x[..., None], sigma) - stats.norm.logpdf(y, 0, np.hypot(1, sigma))
    loss = -special.log_softmax(logits, axis=-1).diagonal(axis1=1, axis2=2).mean()
    assert best_losses(sigma)[n - 1] == pytest.approx(loss, abs=0.06)
