from hypothesis.stateful import run_state_machine_as_test

from tests.support.examples import examples
from tests.support.lifecycle import Lifecycle


def test_exactly_the_approved_bytes_run():
    run_state_machine_as_test(Lifecycle, settings=examples(20, stateful_step_count=20))
