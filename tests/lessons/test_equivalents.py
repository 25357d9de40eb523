"""Lesson 11's scikit-learn table. Its PyTorch table needs `python -m tools.pytorch.check_equivalents`."""

from tools.pytorch.check_equivalents import check_scikit_learn


def test_every_row_of_the_scikit_learn_table_holds():
    assert check_scikit_learn() == 7
