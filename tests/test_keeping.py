"""What a session keeps reads as the views themselves do, however it was made."""

import os
from contextlib import ExitStack
from itertools import count

import pytest
import two_runs

import gd_sql
from gd_sql.analysis import in_memory
from gd_sql.store import keeping
from gd_sql.store.keeping import KEEPABLE
from gd_sql.store.shelf import Key, Shelf

CHANGES = {"rule": "effective", "actor": "both", "basis": "calls", "window": 1, "by": "model"}


def read(session):
    return {view: sorted(map(repr, session.rows(f"from {view}"))) for view in KEEPABLE}


@pytest.fixture(scope="module")
def expected(study):
    with study.session(**CHANGES) as session:
        return read(session)


def test_kept_views_follow_the_settings(study, expected):
    with study.session() as session, ExitStack() as settings:
        session.keep(*KEEPABLE, under_each_rule=True)
        for name, value in CHANGES.items():
            settings.enter_context(session.using(**{name: value}))
            session.keep(*KEEPABLE)
        assert read(session) == expected


@pytest.mark.parametrize("order", [list, reversed])
def test_batches_change_no_row_in_any_order(study, expected, monkeypatch, order):
    """Reversed, a view is made before some that it reads have the rows of its batch."""
    monkeypatch.setattr(keeping, "BATCH_SIMULATIONS", 5)
    with study.session(**CHANGES) as session:
        session.keep(*order(KEEPABLE))
        assert read(session) == expected
        seen = [session.rows("select count(*) from simulation_scores") for _ in session.batches()]
        assert seen == [[(5,)], [(5,)], [(2,)]]


@pytest.mark.parametrize(
    "command",
    [
        *(["ingest", "old.json", "new.json"], ["summary", "--all"], ["causes"], ["hotspots"]),
        *(["compare", "old", "new"], ["audit"], ["suspects"], ["leaderboard"], ["dynamics"]),
    ],
    ids=lambda command: command[0],
)
def test_batches_change_no_word_of_a_command(study, monkeypatch, command):
    whole = study.cli(*command).stdout
    monkeypatch.setattr(keeping, "BATCH_SIMULATIONS", 5)
    assert study.cli(*command).stdout == whole


def test_batches_change_nothing_in_the_report(study, monkeypatch, tmp_path):
    study.report(tmp_path / "whole.html", resamples=20)
    monkeypatch.setattr(keeping, "BATCH_SIMULATIONS", 7)
    study.report(tmp_path / "batched.html", resamples=20)
    assert (tmp_path / "batched.html").read_bytes() == (tmp_path / "whole.html").read_bytes()


def test_two_threads_never_go_through_the_batches_at_once(study, monkeypatch):
    monkeypatch.setattr(keeping, "BATCH_SIMULATIONS", 5)
    with (
        study.session() as session,
        session.alongside(lambda twin: twin.keep("check_parity"), keeps=False) as done,
        pytest.raises(RuntimeError, match="batches"),
    ):
        done()


def test_a_twin_stops_with_its_block(study):
    queries = count()

    def endless(twin):
        while next(queries) < 100_000:
            twin.rows("select 1")

    with study.session() as session, pytest.raises(KeyboardInterrupt), session.alongside(endless):
        raise KeyboardInterrupt
    assert next(queries) < 100_000


def test_a_twin_has_the_selection_and_the_settings_of_the_moment(study):
    def scores(session):
        session.keep("simulation_scores")
        return session.rows("from simulation_scores order by all")

    selection = {"runs": ["old"], "exclude_causes": ["handed_off"]}
    with study.session(**selection, window=1) as session:
        alone = scores(session)
    with study.session(**selection) as session, session.using(window=1):
        with session.alongside(scores) as found:
            assert found() == alone
        assert len(alone) == 5 and scores(session) == alone


def test_a_view_that_fails_in_one_thread_is_left_for_another():
    shelf, key = Shelf(), Key("simulation_scores", ())
    with pytest.raises(MemoryError), shelf.claim({key: []}):
        raise MemoryError
    for wanted in (key, None):
        with shelf.claim({key: []}) as claimed:
            assert claimed == wanted


def test_scoring_in_memory_leaves_nothing_kept():
    gd_sql.score(two_runs.old())
    kept = "select count(*) from duckdb_tables() where database_name = 'memory'"
    assert in_memory._warehouse(os.getpid()).execute(kept).fetchall() == [(0,)]
