import pytest

from tests.support.memory import Store


@pytest.fixture
def store():
    return Store()
