import pytest
from hypothesis import Phase
from hypothesis.stateful import run_state_machine_as_test

from tests.support.examples import examples
from tests.support.hosts import Claude, Codex, require
from tests.support.lifecycle import DeployedLifecycle


@pytest.mark.parametrize("host_class", [Claude, Codex])
def test_a_host_runs_only_approved_bytes(host_class, model):
    require(host_class.name)
    # Shrinking would take the hosts many minutes, and the sequences are short.
    chosen = examples(3, stateful_step_count=10, phases=[Phase.generate])
    run_state_machine_as_test(lambda: DeployedLifecycle(host_class, model), settings=chosen)
