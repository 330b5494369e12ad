from random import Random

import pytest

from tests.fuzz.sandbox import sandbox
from tests.fuzz.targets import TARGETS
from tests.support.examples import FACTOR

INPUTS = 60 * FACTOR


@pytest.mark.parametrize("target", TARGETS.values(), ids=list(TARGETS))
def test_any_input_gives_a_result_or_a_clear_error(target):
    for seed in range(INPUTS):
        with sandbox() as box:
            target(Random(seed), box)
