import numpy as np
import pytest
from scipy.special import rel_entr

from mlteach.datasets import columns, load, load_alice, load_gpt2


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("baseball", (42, 4)),
        ("challenger", (23, 5)),
        ("digits", (1797, 65)),
        ("engel", (235, 2)),
        ("horse_kicks", (280, 4)),
        ("penguins", (344, 8)),
        ("remission", (42, 3)),
        ("stackloss", (21, 4)),
    ],
)
def test_each_load_is_whole_and_fresh(name, shape):
    edited = load(name)
    edited["extra"] = 0
    assert load(name).shape == shape


@pytest.mark.parametrize("name", ["penguin", "engel.csv", "../data/engel", None])
def test_a_wrong_name_lists_the_choices(name):
    with pytest.raises(
        ValueError, match="challenger, digits, engel, film_words, horse_kicks, penguins, remission, stackloss"
    ):
        load(name)


def test_columns_are_the_rows_that_pandas_keeps():
    names = ["flipper_length_mm", "sex"]
    for ours, (_, theirs) in zip(columns("penguins", *names), load("penguins")[names].dropna().items(), strict=True):
        assert ours.tolist() == theirs.tolist()


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("mass,kind\n1.5,a b\n-20,c\n", 0),
        ("\ufeffMASS;Kind\r\n1,5;a b\r\n−20;c\r\n", 0),
        ('My birds,,\n\n mass , kind ,\n 1.5 , "a b",\n,,\n-20,c,\n\n', 0),
        ("Birds, 2007\nmass;kind\n1,5;a b\n-20,0;c", 0),
        (",mass,kind\n0,1.5,a b\n1,NA,c\n2,3,?\n3,4\n4,-2e1,c", 3),
        ("mass\tkind\r1.5\ta b\r-20\tc", 0),
    ],
)
def test_a_file_as_people_save_it_gives_what_the_clean_one_gives(tmp_path, capsys, text, left_out):
    (path := tmp_path / "birds.csv").write_bytes(text.encode())
    mass, kind = columns(path, "mass", "kind")
    assert (mass.dtype, mass.tolist(), kind.tolist()) == (float, [1.5, -20], ["a b", "c"])
    assert capsys.readouterr().out == ("Left out 3 of 5 rows of birds.csv for missing values.\n" if left_out else "")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no columns called 'mass'"),
        (b"weight,kind\n1,a", r"no columns called 'mass'. Its columns are \['weight', 'kind'\]"),
        (b"mass,mass\n1,2", "2 columns called"),
        (b"mass,kind\n1,a\n1,5,a", "Row 3 of birds.csv has more entries"),
        (b"mass,kind\nNA,a", "no row with a value"),
        ("mass,kind\n1,é".encode("cp1252"), "CSV UTF-8"),
        (b"1" * 20_100_000, "limit is 20 MB"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, content, message):
    (path := tmp_path / "birds.csv").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        columns(path, "mass")


@pytest.mark.parametrize("odd", ["12 kg", "1.234"])
def test_one_odd_entry_among_numbers_is_named(tmp_path, odd):
    (path := tmp_path / "birds.csv").write_text(f"mass;kind\n1,5;a\n2;a\n{odd};a")
    with pytest.warns(RuntimeWarning, match=f"read as text, because '{odd}'"):
        assert columns(path, "mass")[0].tolist() == ["1,5", "2", odd]


def test_alice_is_whole():
    text = load_alice()
    assert (len(text), len(set(text)), text.isascii()) == (148_331, 70, True)
    assert text.split()[:2] + text.split()[-2:] == ["CHAPTER", "I", "THE", "END"]


def test_gpt2_is_fresh_and_its_passages_can_be_scored_by_a_model_of_alice():
    load_gpt2()["passages"].clear()
    texts = {name: "".join(passage["tokens"]) for name, passage in load_gpt2()["passages"].items()}
    assert set("".join(texts.values())) <= set(load_alice())
    assert texts["alice"] in " ".join(load_alice().split())
    assert sorted(texts["shuffled"]) == sorted(texts["ferry"])


@pytest.mark.parametrize("name", load_gpt2()["passages"])
def test_gpt2s_numbers_agree_with_each_other(name):
    passage = load_gpt2()["passages"][name]
    np.testing.assert_allclose(passage["kl"], np.subtract(passage["cross_entropy"], passage["entropy"]), atol=2e-5)
    surprises = np.transpose([passage["surprise"]["gpt2"], passage["surprise"]["distilgpt2"]])
    for token, surprise, likeliest, kl in zip(
        passage["tokens"], surprises, passage["likeliest"], passage["kl"], strict=True
    ):
        probs = np.array([row[1:] for row in likeliest])
        listed = [row[0] for row in likeliest]
        if token in listed:
            np.testing.assert_allclose(np.exp(-surprise), probs[listed.index(token)], atol=2e-5)
        else:
            assert np.all(np.exp(-surprise) <= np.sort(probs, axis=0)[-5] + 1e-5)
        # Merging outcomes can only lower a KL, so the likeliest token against all the rest gives a floor.
        assert rel_entr(*probs[0]) + rel_entr(*(1 - probs[0])) <= kl + 1e-4
