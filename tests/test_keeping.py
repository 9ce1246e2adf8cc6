"""What a session keeps reads as the views themselves do, however it was made."""

import os
from contextlib import ExitStack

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


def test_a_twin_has_the_selection_and_the_settings_of_the_moment(study):
    def scores(session):
        session.keep("simulation_scores")
        return session.rows("from simulation_scores order by all")

    selection = {"runs": ["old"], "exclude_causes": ["handed_off"]}
    with study.session(**selection, window=1) as session:
        alone = scores(session)
    with study.session(**selection) as session, session.using(window=1):
        with session.alongside(scores) as pending:
            assert pending.result() == alone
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
