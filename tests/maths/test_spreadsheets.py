"""`columns` on files as people and spreadsheets save them. In the samples, " / " is the end of a line."""

import csv

import numpy as np
import pytest

from mlteach.datasets import columns
from mlteach.spreadsheets import sheet


@pytest.fixture
def read(tmp_path):
    def read(text, *names, **options):
        (path := tmp_path / "t.csv").write_bytes(text.replace(" / ", "\n").encode())
        return [column.tolist() for column in columns(path, *names, **options)]

    return read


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
        (b"mass,kind\n1,a\n1,5,a", "Line 3 of birds.csv has more entries"),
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


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("x;y / 1,5;950 / 3;1.200", [1.5, 3], [950, 1200]),
        ('x,y / 1,950 / 2,"1,200.5"', [1, 2], [950, 1200.5]),
        ("x;y / 1;1.200,50", [1], [1200.5]),
        ("x;y / 1;1 200,5 / 2;-1\u00a0200\u202f000", [1, 2], [1200.5, -1_200_000]),
        ("x,y / 1,1 200.5 / 2,1'200", [1, 2], [1200.5, 1200]),
        ('x,y / 1,"12,34,567"', [1], [1_234_567]),
        ('x,y / "1,5",2', [1.5], [2]),
        ("x\ty / 1,5\t2", [1.5], [2]),
        ("x;y / 0.375;1.375", [0.375], [1.375]),
        ("x;y / 1.200.000;1.375", [1_200_000], [1375]),
        ('x,y / 1.5,"1,375"', [1.5], [1375]),
        ('x,y / 1.375,"1,375"', [1.375], [1375]),
        ('x,y / 1,"950,5" / 2,1.200', [1, 2], [950.5, 1200]),
        ("x,y / 1,565 / 2,1.375", [1, 2], [565, 1.375]),
        ("x,y / .5,5. / +1E3,-inf / 007,1.5e−2", [0.5, 1000, 7], [5, -np.inf, 0.015]),
        ("x,y / 2023_01,1", ["2023_01"], [1]),
        ("x,y / a\u2028b,1 / c\x0cd\x85e,2", ["a\u2028b", "c\x0cd\x85e"], [1, 2]),
        ('x,y / "a, ""b""\nc",1 / 5" nail,2', ['a, "b"\nc', '5" nail'], [1, 2]),
        ("x,y / Zoe\u0308\u00a0Li,1", ["Zoë Li"], [1]),
        ('sep=; / "Birds" of 2007 / x;y / 1;2', [1], [2]),
    ],
)
@pytest.mark.filterwarnings("ignore:The column 'x' is read as text, because '2023_01'")
def test_the_values_are_right_whichever_columns_are_asked_for(read, capsys, text, x, y):
    assert read(text, "x", "y") == read(text) == read(text, "x") + read(text, "y") == [x, y]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("names", [(), ("height",)])
@pytest.mark.parametrize(
    ("rows", "heights"), [("1,72 / 1,8", [1.72, 1.8]), ("2 / 1,8 / 2", [2, 1.8, 2]), ("1.725", [1.725])]
)
def test_one_column(read, names, rows, heights):
    assert read(f"height / {rows}", *names) == [heights]


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("x,y,a;b / 1,2,c;d / 3,4,e;f", ["x", "y", "a;b"], [[1, 3], [2, 4], ["c;d", "e;f"]]),
        ("mass, kg;height, m / 70,5;1,8", ["mass, kg", "height, m"], [[70.5], [1.8]]),
        ("Birds; 2007 / x,y / a,b", ["x", "y"], [["a"], ["b"]]),
        (",x / 0,5 / 1,6", ["x"], [[5, 6]]),
        ('"Gro\u0308ße\n(m)",y / 1,2', ["größe (m)", "y"], [[1], [2]]),
    ],
)
def test_the_separator_and_header_are_found_with_names_or_without(read, text, names, expected):
    assert read(text, *names) == read(text) == expected


def test_the_header_is_the_row_with_all_the_names(read):
    assert read("Name,My export / name,y / a,1", "name", "y") == [["a"], [1]]


@pytest.mark.parametrize(
    ("text", "with_stop", "with_comma"),
    [
        ("x;y / 1;565 / 2;1.375", 1.375, 1375),
        ("x\ty / 1\t565 / 2\t1.375", 1.375, 1375),
        ('x,y / 1,565 / 2,"1,375"', 1375, 1.375),
        ('x,y / "1,5",565 / 2,1.375', 1.375, 1375),
        ("y / 565 / 1,375", 1375, 1.375),
        ("note;y / good;565 / 1,5;1.375 / bad;1", 1.375, 1375),
    ],
)
def test_a_file_with_two_readings_gives_both_and_takes_the_answer(read, text, with_stop, with_comma):
    with pytest.raises(ValueError, match=rf'line 3.*decimal="\." for {with_stop}, or decimal="," for {with_comma}\.'):
        read(text, "y")
    assert read(text, "y", decimal=".")[0][:2] == [565, with_stop]
    assert read(text, "y", decimal=",")[0][:2] == [565, with_comma]


def test_doubt_about_other_columns_does_not_matter(read):
    assert read("x;y / 1;1.375", "x") == read("x;y;z / 1;1.5;1,5", "x") == [[1]]


def test_two_ways_of_writing_numbers_are_both_named(read):
    with pytest.raises(ValueError, match=r"'2.5' \(line 3, column 'y'\), and '1,5' \(line 2, column 'x'\).*decimal="):
        read("x;y / 1,5;1 / 2;2.5", "x")
    with pytest.warns(RuntimeWarning, match="'2.5' in it is not a number with decimal=\",\". It is one with"):
        assert read("x;y / 1,5;1 / 2;2.5", decimal=",") == [[1.5, 2], ["1", "2.5"]]
    with pytest.raises(ValueError, match="decimal must be"):
        read("x / 1", decimal=";")


def test_a_plain_file_keeps_its_full_stops(read):
    assert read('x,choices / 1.375,"1,2" / 2.5,3', "x") == [[1.375, 2.5]]
    assert read("x,id / 1.375,12.345.678", "x") == [[1.375]]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('x,y,d / 1,2,"hello / 3,4,b / 5,6,c', 2),
        ('Title /  / x,y,d / 1,2,"a\nb" / 3,4,"hello / 5,6,"c"', 6),
        ('x,y,d / 1,2,"hello' + " / 3,4,b" * 30_000, 2),
        ('x,y,"d / 1,2,a', 1),
    ],
    ids=range(4),
)
def test_a_quotation_that_never_ends_names_its_line(read, text, line):
    with pytest.raises(ValueError, match=f"starts on line {line} of t.csv.*quotation mark"):
        read(text, "x", "y")


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ("x,y / a,1 / b,2 / Total,3", [1, 2]),
        ("x;y / a;950 / b;250,5 / SUM:;1.200,5 / ;", [950, 250.5]),
        ("y,x / 1,a / 2,b / 3,Grand total", [1, 2]),
        ("x,y / a,33.3 / b,33.3 / c,33.3 / Total,100.0", [33.3] * 3),
        ("x,y,mean / a,1,5 / b,2,7 / Total,3,6", [1, 2]),
        ("x,y,n / a,1,5 / b,2,7 / Total,1.5,12", [1, 2]),
        ("x,y / a,1 / b,2 / Total,3 / Source: a survey", [1, 2]),
        ("x,y / a,1 / b,2 / Total,3 / Totals are rounded, see notes", [1, 2]),
    ],
)
def test_a_total_is_left_out_and_said_so(read, capsys, text, y):
    assert read(text, "y") == [y]
    assert f"Left out line {len(y) + 2} of t.csv" in capsys.readouterr().out


def test_a_total_counts_incomplete_rows_and_leaves_its_column_as_numbers(read, capsys):
    assert read("year,y / 2020,1 / ,4 / 2021,2 / Total,7") == [[2020, 2021], [1, 2]]
    assert capsys.readouterr().out.splitlines() == [
        "Left out line 5 of t.csv, 'Total', which totals the rows above it.",
        "Left out 1 of 3 rows of t.csv for missing values.",
    ]


def test_the_summaries_under_a_total_are_left_out_with_it(read, capsys):
    assert read("x,y / a,1 / b,2 / Total,3 / Mean,1.5 / SD,0.7", "y") == [[1, 2]]
    said = "Left out line 4 of t.csv, 'Total', which totals the rows above it, and the rows under it."
    assert capsys.readouterr().out.splitlines() == [said]


def test_data_under_a_total_is_never_dropped(read):
    with pytest.raises(ValueError, match="line 4 of t.csv, 'Total', totals the rows above it, but line 5 has more"):
        read("x,y / f,1 / m,2 / Total,3 / f,4 / m,5", "y")


def test_totals_of_groups_do_not_end_the_data(read, capsys):
    assert read("x,y / f,1 / m,2 / Total,3 / f,4 / m,5 / Total,9 / f,6", "y") == [[1, 2, 3, 4, 5, 9, 6]]
    assert "Kept line 7 of t.csv, 'Total', as data" in capsys.readouterr().out


def test_a_firm_called_total_is_kept(read, capsys):
    text = "rank,firm,y,listed / 1,Shell,380,1 / 2,BP,240,0 / 3,Total,200,1"
    assert read(text, "y") == [[380, 240, 200]]
    assert "Kept line 4 of t.csv, 'Total', as data" in capsys.readouterr().out


@pytest.mark.parametrize(
    "entry",
    ["62%", "$5", "R$ 5", "12 kg", "(80)", "2024-01-31", "31.01.2024", "January 5, 2024", "Jan-24", "2023_01", "1 2"],
)
def test_a_column_that_looks_like_numbers_says_why_it_is_text(read, entry):
    with pytest.warns(RuntimeWarning, match="The column 'y' is read as text") as caught:
        assert read(f"x;y / 1;{entry} / 2;{entry}", "y") == [[entry, entry]]
    assert repr(entry) in str(caught[0].message)
    assert caught[0].filename == __file__


def test_one_odd_entry_among_numbers_is_named(read):
    with pytest.warns(RuntimeWarning, match="read as text, because 'about 12'"):
        assert read("x;y / 1,5;a / 2;a / about 12;a", "x") == [["1,5", "2", "about 12"]]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("decimal", "thousands"), [(".", ""), (".", ","), (".", " "), (",", ""), (",", "."), (",", " ")]
)
def test_random_tables_come_back_in_every_style_across_batches(tmp_path, monkeypatch, separator, decimal, thousands):
    monkeypatch.setattr(sheet, "BATCH", 20)
    rng = np.random.default_rng(0)
    x, y = rng.integers(-3000, 3000, 60), (rng.normal(size=60) * 10.0 ** rng.integers(0, 8, 60)).round(2)
    notes = rng.choice(["a,b", "c;d", 'e"f', "g\nh", "NA"], 60)
    style = str.maketrans({".": decimal, ",": thousands})
    with (path := tmp_path / "t.csv").open("w", newline="") as file:
        rows = zip((f"{n:,}".translate(style) for n in x), (f"{n:,}".translate(style) for n in y), notes, strict=True)
        csv.writer(file, delimiter=separator).writerows([("x", "y", "note"), *rows])
    for found, written in zip(columns(path), (x, y, notes), strict=True):
        assert found.tolist() == written[notes != "NA"].tolist()
        assert found.flags.writeable
