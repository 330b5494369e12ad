"""Evaluates a stranger's regular expression in bounded time and memory."""

import math
import re

from plugbay.domain import limits
from plugbay.domain.hooks.matching import BadMatcher

_REPEAT_COUNT = re.compile(r"\{\s*(\d{1,12})")
_RECURSION = re.compile(r"\(\?(?:R|[+-]?\d|&|P[>&])")


def search(pattern: str, text: str) -> bool:
    import regex  # unlike `re`, it takes a time-out

    # The time-out covers neither compiling, which unrolls each `{n}`, nor a recursion's memory.
    repeats = math.prod(int(count) or 1 for count in _REPEAT_COUNT.findall(pattern))
    if repeats * len(pattern) > limits.MATCHER_SIZE:
        raise BadMatcher("it is too large once its repeats are counted")
    if _RECURSION.search(pattern):
        raise BadMatcher("no host supports recursive patterns")
    try:
        return regex.search(pattern, text, timeout=limits.MATCHER_SECONDS) is not None
    except TimeoutError as error:
        raise BadMatcher(f"it was stopped after {limits.MATCHER_SECONDS:g}s") from error
    except (regex.error, ValueError, RecursionError, MemoryError) as error:
        raise BadMatcher(f"it is not a regular expression: {error}") from error
