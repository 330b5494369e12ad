"""Events for `-v`. They go through `logging`, so structlog is imported only to show them."""

import sys


def log(event: str, **fields: object) -> None:
    """Field names must differ from a `LogRecord`'s own, such as `name` and `args`."""
    # Whoever listens has imported it. Other commands are spared the time.
    if logging := sys.modules.get("logging"):
        logging.getLogger("plugbay").debug(event, extra=fields)
