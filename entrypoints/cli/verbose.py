"""`-v`: render the adapters' events on stderr."""

import logging

import structlog


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[
                structlog.stdlib.ExtraAdder(),
                structlog.processors.TimeStamper(fmt="iso"),
            ],
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                # Values are written as their repr, so plugin text in them stays text.
                structlog.processors.KeyValueRenderer(key_order=["timestamp", "event"]),
            ],
        )
    )
    logger = logging.getLogger("plugbay")
    logger.handlers = [handler]
    logger.setLevel(logging.DEBUG)
