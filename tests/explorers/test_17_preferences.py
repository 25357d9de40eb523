import functools

import numpy as np
from scipy import special, stats
from sklearn.linear_model import LogisticRegression

import mlteach as ml
from mlteach.explorers.preferences import film_words, preference_counts
from tests.explorers.driving import drive

WORDS, START, PRAISE = film_words()


def tilt(rewards, beta):
    return special.softmax(np.log(START) + rewards / beta)


def test_tilted_words():
    def expected(beta, reward):
        rewards = PRAISE if reward == "praise" else -PRAISE
        model = tilt(rewards, beta)
        lowest = -beta * special.logsumexp(rewards / beta, b=START)
        return {"mean reward": model @ rewards, "KL to the start": stats.entropy(model, START), "loss J": lowest}

    drive(ml.explorers.tilted_words(), expected)
    assert WORDS[PRAISE.argmin()] == "too"


@functools.cache
def logistic_regression(pairs):
    """DPO's implicit rewards, and their loss. Each pair is entered both ways round, at half its weight."""
    wins = preference_counts(pairs)
    winners, losers = np.nonzero(wins)
    gaps, counts = np.eye(12)[winners] - np.eye(12)[losers], wins[winners, losers]
    model = LogisticRegression(C=3**2, fit_intercept=False, solver="newton-cholesky", tol=1e-12)
    model.fit(np.r_[gaps, -gaps], np.repeat([1, 0], len(gaps)), np.tile(counts, 2) / 2)
    return model.coef_[0], -np.average(model.predict_log_proba(gaps)[:, 1], weights=counts)


def test_dpo_on_pairs():
    def expected(pairs, beta):
        rewards, loss = logistic_regression(pairs)
        truth, model = (ml.Bernoulli(logits=each[:, None] - each) for each in (PRAISE, rewards))
        return {
            "loss on its pairs": loss,
            "loss on new pairs": START @ ml.cross_entropy(truth, model) @ START,
            "KL to the optimum": stats.entropy(tilt(rewards, beta), tilt(PRAISE, beta)),
        }

    drive(ml.explorers.dpo_on_pairs(), expected)
