import os

import pytest

from plugbay.adapters.cores import across_cores


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 3)


@pytest.mark.parametrize(("items", "processes"), [(0, 0), (47, 1), (48, 2), (200, 3)])
def test_results_keep_their_order_however_many_processes_share_the_work(items, processes):
    results = across_cores(lambda item: (item, os.getpid()), range(items))

    assert [item for item, _ in results] == list(range(items))
    assert len({process for _, process in results}) == processes


@pytest.mark.parametrize("bad", [0, 1, 2, 3])
def test_an_error_in_any_share_reaches_the_caller(bad):
    with pytest.raises(ZeroDivisionError):
        across_cores(lambda item: 1 / (item - bad), range(200))
