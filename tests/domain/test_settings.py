import pytest

from plugbay.domain.deploy.settings import with_nothing_lost

CASES = {
    "a dropped key returns": ({"a": 1, "b": 2}, {"b": 2}, {"a": 1, "b": 2}),
    "a change stays": ({"a": {"b": 1, "c": 1}}, {"a": {"b": 2}}, {"a": {"b": 2, "c": 1}}),
    "a value keeps its type": ([5, True], ["5", "true"], [5, True]),
    "a list gains and does not lose": (["a", "b"], ["b", "c"], ["a", "b", "c"]),
    "an item that lost a key is not new": ([{"a": 1, "b": 2}], [{"a": 1}], [{"a": 1, "b": 2}]),
    "an item that differs is new": ([{"a": 1}], [{"a": 2}], [{"a": 1}, {"a": 2}]),
}


@pytest.mark.parametrize(("before", "after", "kept"), CASES.values(), ids=list(CASES))
def test_nothing_is_lost(before, after, kept):
    assert with_nothing_lost(before, after) == kept
