"""The four things that are said of every code."""

from typing import NamedTuple


class Explanation(NamedTuple):
    what: str
    why: str
    bad: str
    good: str
