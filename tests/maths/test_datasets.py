import pytest

from mlteach.datasets import load


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("challenger", (23, 5)),
        ("engel", (235, 2)),
        ("horse_kicks", (280, 4)),
        ("penguins", (344, 8)),
        ("stackloss", (21, 4)),
    ],
)
def test_each_load_is_whole_and_fresh(name, shape):
    edited = load(name)
    edited["extra"] = 0
    assert load(name).shape == shape


@pytest.mark.parametrize("name", ["penguin", "engel.csv", "../data/engel", None])
def test_a_wrong_name_lists_the_choices(name):
    with pytest.raises(ValueError, match="challenger, engel, horse_kicks, penguins, stackloss"):
        load(name)
