"""Events for `-v`. They go through `logging`, so structlog is imported only to show them."""

import logging

_logger = logging.getLogger("plugbay")


def log(event: str, **fields: object) -> None:
    """Field names must differ from a `LogRecord`'s own, such as `name` and `args`."""
    _logger.debug(event, extra=fields)
