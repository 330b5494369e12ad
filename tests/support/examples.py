"""How many examples a property test tries."""

import os

from hypothesis import HealthCheck, settings

# Unset, every run tries the same few. Set it to try that many times more.
FACTOR = int(os.environ.get("PLUGBAY_EXAMPLES", "1"))


def examples(count, **others):
    return settings(
        max_examples=count * FACTOR,
        derandomize=FACTOR == 1,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        **others,
    )
