"""The printer: one screen by default, with nothing lost that --all or a file would show."""

import random
import re
from fnmatch import fnmatchcase

import pytest
from rich.cells import cell_len

from gd_sql.cli.console import Printer
from gd_sql.present.names import by_start, shortened
from gd_sql.store.table import Table


def table(title, columns, rows, notes=()):
    kinds = {int: "BIGINT", float: "DOUBLE"}
    types = tuple(kinds.get(type(value), "VARCHAR") for value in rows[0])
    return Table(tuple(columns.split()), types, rows, title, notes=list(notes))


def numbered(title, rows):
    return table(title, "n", [(n,) for n in range(rows)]).answering(f"{title} has {rows}.")


@pytest.fixture
def printed(capsys):
    def printed(*tables, printer=None, **options):
        (printer or Printer()).tables(*tables, **options)
        return capsys.readouterr().out.splitlines()

    return printed


def test_the_answer_comes_first_in_plain_words(printed):
    scores = table(
        "Scores",
        "group_name domain unscored_reason gd_mean f_low",
        [("a", "retail", "no_gold", 0.25, 1), ("b", "retail", "no_transcript", 1 / 3, 20)],
        ["A note."],
    )
    scores = scores.answering("A is best.").headed(f_low="fewest").spanning("Both", "gd_mean f_low")
    assert printed(scores, closing=["The end."]) == [
        "A is best.",
        "",
        "Scores: retail",
        "",
        "                      ----- Both ----",
        "       why not",
        "group  scored         mean GD  fewest",
        "-----  -------------  -------  ------",
        "a      gold unknown     0.250       1",
        "b      no transcript    0.333      20",
        "",
        "A note.",
        "",
        "The end.",
    ]


def test_rows_go_from_the_end_and_are_counted(printed):
    lines = printed(numbered("First", 1000))
    assert len(lines) == 60
    assert [line.strip() for line in lines[6:-3]] == [str(n) for n in range(51)]
    assert lines[-3:] == [
        "... and 949 more rows",
        "",
        "`--all` prints every row and column, with whole names.",
    ]
    assert printed(numbered("First", 54))[-1] == "53"


def test_a_table_with_no_room_leaves_its_answer(printed):
    lines = printed(*(numbered(title, 100) for title in "ABCDEF"))
    assert [line for line in lines if line in set("ABCDEF")] == list("ABC")
    assert {"D has 100.", "E has 100.", "F has 100."} < set(lines)
    assert lines[-1].startswith("No room for: D; E; F. `--all`")


@pytest.mark.parametrize("style", ["table", "csv", "json", "markdown"])
def test_only_the_default_is_cut(printed, tmp_path, style):
    name = "x" * 150
    long = table("T", "run_name n", [(f"{name}{n}", n) for n in range(100)])
    long = long.briefly(long.first(1))
    assert name not in "".join(printed(long))
    assert f"{name}99" in "".join(printed(long, printer=Printer(style, is_whole=style == "table")))
    printed(long, printer=Printer(style, tmp_path / "out"))
    assert f"{name}99" in (tmp_path / "out").read_text(encoding="utf-8")


def test_a_query_is_never_cut(printed):
    lines = printed(table("", "cause", [("user_left" * 20,)] * 100))
    assert lines[2:] == ["user_left" * 20] * 100


def test_notes_that_do_not_fit_beside_their_rows_go_below(printed):
    warning = "too few tasks for an interval " * 3 + "here"
    rows = [("x" * 30, warning), ("y" * 30, None), ("z" * 30, warning)]
    lines = printed(table("T", "run_name note", rows))
    assert [line[32:] for line in lines[4:7]] == ["[1]", "", "[1]"]
    assert lines[-1] == f"[1] {warning}"


def test_the_example_outlasts_the_columns_before_it(printed):
    names = [f"count_{letter}" for letter in "abcdefghijklmnopqrst"]
    wide = table("Wide", f"{' '.join(names)} example", [(*range(20), "93b4f193")])
    assert printed(wide)[5].split() == [*map(str, range(16)), "93b4f193"]


@pytest.mark.parametrize("seed", range(25))
def test_any_tables_fit(printed, seed):
    rng = random.Random(seed)

    def words(most):
        lengths = rng.choices([3, 8, 200], [20, 20, 1], k=rng.randint(1, most))
        return " ".join("".join(rng.choices("ab_`,你", k=length)) for length in lengths)

    def random_table():
        makers = [lambda: words(1), lambda: words(30), lambda: rng.random() * 10**6]
        makers = rng.choices(makers, k=rng.randint(1, 14))
        rows = [tuple(make() for make in makers) for _ in range(rng.choice([1, 5, 70]))]
        names = [f"column_{n}" for n in range(len(makers) - 1)] + [rng.choice(["note", "last"])]
        notes = [words(200) for _ in range(rng.randint(0, 6))]
        return table(words(40), " ".join(names), rows, notes).answering(words(200))

    tables = [random_table() for _ in range(rng.randint(1, 4))]
    lines = printed(*tables, closing=[words(200) for _ in range(rng.randint(0, 6))])
    assert len(lines) <= 60
    assert max(map(cell_len, lines)) <= 120


def test_a_name_keeps_what_tells_it_from_the_others():
    around = "results/of/a/long/study/{}/with/the/same/long/ending"
    names = [around.format(model) for model in ("alpha-7b", "beta-70b")]
    assert list(shortened([*names, "short"], 30).values()) == [
        "results.../alpha...long/ending",
        "results.../beta.../long/ending",
        "short",
    ]
    ids = ["8b4d82b4-0000-4000", "85f9deab-0000-4000"]
    assert list(by_start(ids, 12).values()) == ["8b4d82b4...", "85f9deab..."]


@pytest.mark.parametrize("width", [16, 24, 40])
def test_shortened_names_differ_and_still_fit_their_name(width):
    filler = "x" * 40
    names = [
        f"{filler}/{model}/{filler}/t{trial}/{filler}{end}"
        for model in ("gpt", "claude", "你好")
        for trial in range(40)
        for end in ("", "-b")
    ]
    short = shortened(names, width)
    assert len(set(short.values())) == len(names)
    assert max(map(cell_len, short.values())) <= width
    unnumbered = {name: s for name, s in short.items() if not re.search(r"\(\d+\)$", s)}
    assert all(fnmatchcase(name, s.replace("...", "*")) for name, s in unnumbered.items())
    assert width < 40 or unnumbered == short


@pytest.mark.parametrize("column", ["p", "p_uncorrected", "p_holm", "controlled_p"])
def test_a_small_p_is_not_rounded_to_zero(column, capsys):
    Printer().tables(table("Tests", column, [(0.00002,), (0.022,)]))
    assert capsys.readouterr().out.split()[-2:] == ["2.0e-05", "0.022"]
