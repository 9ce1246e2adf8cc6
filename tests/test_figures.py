"""The data that each figure plots."""

import pytest
from builders import run, simulation
from conftest import Lab
from matplotlib.colors import same_color
from patterns import OTHER_WRITE, conversation, golds, one_write_each
from pytest import approx

from gd_sql.analysis.conversations.lookup import find_simulation
from gd_sql.errors import QueryError
from gd_sql.present.figures import causes, comparing, drift, outcomes, specimen
from gd_sql.present.figures.style import VERMILION

NAMES = "leaderboard differences causes error_by_turn specimen sequence hotspots gd_by_outcome roc"


@pytest.fixture(scope="module")
def two_models(tmp_path_factory):
    """Of 20 tasks the weak model passes 5 and skips 5. The strong one passes 16."""
    lab = Lab(tmp_path_factory.mktemp("two_models"))
    lab.load(one_write_each("R" * 5 + "W" * 10 + " " * 5, model="weak"), "before.json")
    lab.load(one_write_each("R" * 16 + "W" * 4, model="strong"), "after.json")
    return lab


def drawn(lab, draw, *arguments, **options):
    with lab.session(**options) as session:
        return draw(session, *arguments).figure.axes


def points(ax, name):
    [line] = [line for line in ax.lines if name in (line.get_gid(), line.get_label())]
    return [tuple(point) for point in line.get_xydata()]


def names(ax):
    return [tick.get_text() for tick in ax.get_yticklabels()]


def marks(ax):
    """The kind and value of each row's mark, from the top."""
    lines = [line for line in ax.lines if line.get_linestyle() == "None"]
    assert [line.get_ydata()[0] for line in lines] == sorted(line.get_ydata()[0] for line in lines)
    return [(line.get_label(), approx(line.get_xdata()[0])) for line in lines]


def intervals(ax):
    return [tuple(each.get_segments()[0][:, 0]) for each in ax.collections]


def test_the_roc_has_successes_across_and_failures_up(worked):
    [ax] = drawn(worked, outcomes.roc)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Successes flagged", "Failures flagged")
    assert points(ax, "gd_mean") == [(0, 0), (0, 1 / 3), (1 / 3, 1 / 3), (1 / 3, 2 / 3), (1, 1)]
    assert points(ax, "any_mismatch") == [(0, 0), (1 / 3, 1), (1, 1)]
    assert points(ax, "total_drift") == [(0, 0), (0, 0.5), (0, 0.75), (0, 1), (0.25, 1), (1, 1)]
    legend = [text.get_text() for text in ax.get_legend().get_texts()]
    assert legend == ["0.67 (75%)", "0.83 (75%)", "1.00 (100%)"]


def test_gd_by_outcome(worked):
    [ax] = drawn(worked, outcomes.gd_by_outcome)
    assert {bars.get_label(): list(bars.datavalues) for bars in ax.containers} == {
        "success": [2 / 3, 0, 0, 1 / 3, 0, 0],
        "failure": [1 / 3, 1 / 3, 0, 0, 0, 1 / 3],
    }
    assert same_color(ax.containers[1][0].get_facecolor(), VERMILION)
    assert [text.get_text() for text in ax.texts] == [
        "3 with a GD (75%), omit 0.00",
        "3 with a GD (75%), omit 0.67",
    ]


def test_hotspots(worked):
    [ax] = drawn(worked, drift.hotspots)
    assert {bars.get_label(): list(bars.datavalues) for bars in ax.containers} == {
        "misaligned, of all writes": [3],
        "omitted, of all gold writes": [4],
    }
    assert [text.get_text() for text in ax.texts] == ["3 of 9", "4 of 10"]


def test_the_specimen_turns_and_names_its_tools(lab):
    patterns = ("WWWWWWWW", "WRWWWW", "RXUW")
    lab.load(run([conversation(p, t) for t, p in enumerate(patterns)], golds([1] * 3)))
    curve, calls = drawn(lab, specimen.specimen, None)
    assert points(curve, "gd") == [(1, 0), (2, 1 / 2), (3, 2 / 3), (4, 3 / 4)]
    assert points(curve, "aligned write") == [(1, 0)]
    assert points(curve, "rejected by the tool") == [(2, 1 / 2)]
    assert names(calls) == ["cancel_pending_order", OTHER_WRITE]
    assert points(calls, "misaligned write") == [(2, 0), (3, 1), (4, 0)]
    with lab.session(rule="effective") as session:
        curve, calls = specimen.specimen(session, find_simulation(session, "2:0")[1]).figure.axes
    assert points(curve, "gd") == [(1, 0), (2, 1 / 2), (3, 2 / 3)]
    assert points(calls, "rejected by the tool") == points(calls, "not counted") == [(1.5, 0)]


def test_the_sequence_marks_where_domains_meet(lab):
    lab.load(one_write_each("RRW"), experiment="both")
    lab.load(one_write_each("W R", hour=1, domain="airline"), experiment="both")
    [ax] = drawn(lab, drift.sequence, window=2)
    assert points(ax, "GD") == [(1, 0), (2, 0), (3, 0.5), (4, 1), (5, 0.5)]
    assert [y for _, y in points(ax, "rolling omission rate")] == [0, 0, 0.5, 1, 0.5]
    assert points(ax, "boundary")[0][0] == 3.5
    assert [(text.get_text(), text.get_position()[0]) for text in ax.texts] == [
        ("retail", 2),
        ("airline", 4.5),
    ]


def test_error_by_turn(lab):
    simulations = [conversation("RRRWW" if t % 2 else "RRWRR", t) for t in range(12)]
    lab.load(run(simulations, golds([5] * 12)))
    [ax] = drawn(lab, drift.error_by_turn)
    # The ticks are the ranges of turns 1 to 3 and 4 to 6. The slice skips their dash.
    assert [tick.get_text()[::2] for tick in ax.get_xticklabels()] == ["13", "46"]
    assert [tuple(line.get_xydata()[0]) for line in ax.lines[1:]] == [(0, 1 / 6), (1, 1 / 2)]
    assert [text.get_text() for text in ax.texts] == ["36", "24"]
    assert list(ax.collections[1].get_segments()[0][:, 1]) == [3 / 12, 9 / 12]


def test_the_leaderboard(two_models):
    success, total_drift, gd, omission, coverage = drawn(
        two_models, comparing.leaderboard, by="model"
    )
    assert names(success) == ["strong", "weak"]
    assert marks(success) == [("best", 0.8), ("ranked", 0.25)]
    assert marks(total_drift) == marks(omission) == [("best", 0.2), ("ranked", 0.75)]
    assert marks(gd) == [("best", 0.2), ("ranked", 2 / 3)]
    assert [text.get_text() for text in coverage.texts] == ["100%", "75%"]
    # The 2.5% and 97.5% points of a binomial of 20 tasks, to within one task.
    assert intervals(success) == [approx((0.6, 0.95), abs=0.051), approx((0.1, 0.45), abs=0.051)]


@pytest.mark.parametrize(
    ("baseline", "other", "kind", "sign"),
    [(None, "after", "clearly better", 1), ("after", "before", "clearly worse", -1)],
)
def test_differences_from_the_baseline(two_models, baseline, other, kind, sign):
    success, total_drift, *_ = drawn(two_models, comparing.differences, baseline)
    assert names(success) == [other]
    assert marks(success) == [(kind, sign * 0.55)]
    assert marks(total_drift) == [(kind, -sign * 0.55)]
    table = two_models.compare(baseline or "before", other).to_pylist()[0]
    assert intervals(success) == [(table["low"], table["high"])]


def test_causes_are_stacked_for_each_model(two_models):
    ax, counts = drawn(two_models, causes.causes)
    assert names(ax) == ["weak", "strong"]
    assert [(bar.get_gid(), bar.get_x(), bar.get_width()) for bar in ax.patches] == [
        approx(("wrong_arguments", 0, 2 / 3)),
        approx(("write_skipped", 2 / 3, 1 / 3)),
        approx(("wrong_arguments", 0, 1)),
    ]
    assert [text.get_text() for text in counts.texts] == ["15", "4"]
    assert names(drawn(two_models, causes.causes, by="run")[0]) == ["before", "after"]


@pytest.mark.parametrize("draw", [outcomes.roc, outcomes.gd_by_outcome, drift.error_by_turn])
def test_panels_follow_by(two_models, draw):
    def titles(**options):
        return [ax.get_title("left") or ax.get_title() for ax in drawn(two_models, draw, **options)]

    assert titles() == ["retail, 2 runs"]
    assert titles(by="model") == ["retail\nstrong", "retail\nweak"]


def test_a_run_that_was_shown_the_gold_is_marked(lab):
    document = one_write_each("RW", agent="llm_agent_gt")
    lab.load(document, "golden.json")
    assert names(drawn(lab, comparing.leaderboard)[0])[0].endswith("gold)")
    assert names(drawn(lab, causes.causes)[0]) == ["m (shown the gold)"]
    for draw in (outcomes.roc, drift.sequence):
        [ax] = drawn(lab, draw)
        assert "shown gold" in ax.get_title("left") + ax.get_title()


def test_bare_figures_have_no_title_or_footer(two_models, tmp_path):
    two_models.cli("figures", "--out", tmp_path / "full", "--format", "svg", "--format", "png")
    bare = two_models.figures(tmp_path / "bare", ["svg"], bare=True)
    assert [path.stem for path in bare] == NAMES.split()
    for path in bare:
        full = (tmp_path / "full" / path.name).read_text(encoding="utf-8")
        assert 'width="396pt"' in full
        assert "Scored" in full
        assert "Scored" not in path.read_text(encoding="utf-8")
    assert "Why the simulations failed" in (tmp_path / "full/causes.svg").read_text("utf-8")
    assert "Why the simulations failed" not in bare[2].read_text("utf-8")
    assert (tmp_path / "full/roc.png").read_bytes().startswith(b"\x89PNG")


def test_with_nothing_to_draw_each_figure_says_why(lab):
    lab.load(run([simulation(reward=1, trial=None)], [], domain=None), "$broken{$.json")
    paths = lab.figures(lab.folder / "out")
    assert [path.read_bytes()[:4] for path in paths] == [b"%PDF"] * 9
    for out, formats, words in (("x.pdf", ["pdf"], "name a folder"), ("x", ["gif"], "not gif")):
        with pytest.raises(QueryError, match=words):
            lab.figures(lab.folder / out, formats)
