import pytest

from tests.support.hosts import Claude, Codex
from tests.support.models import MockModel


@pytest.fixture
def model():
    with MockModel() as mock:
        yield mock


@pytest.fixture
def claude(plugbay, model):
    return Claude(plugbay, model)


@pytest.fixture
def codex(plugbay, model):
    return Codex(plugbay, model)


@pytest.fixture(params=["claude", "codex"])
def host(request):
    return request.getfixturevalue(request.param)
