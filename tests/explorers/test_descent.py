import numpy as np

from mlteach.explorers.shared.descent import descend


def test_follows_the_closed_form_on_a_bowl():
    path = descend(lambda theta: theta * [1, 4], [1, 2], rate=0.1, steps=5)
    np.testing.assert_allclose(path, [1, 2] * np.array([0.9, 0.6]) ** np.arange(6)[:, None])


def test_diverges_quietly():
    path = descend(lambda theta: theta, [1], rate=1e10, steps=100)
    assert path.shape == (101, 1)
    assert np.isnan(path[-1, 0])
