"""TOML from a stranger, in time that grows only with its length."""

import re
import tomllib
from typing import Any

from plugbay.domain.limits import TOML_KEY_PARTS

_PART = r"""(?:[\w-]++|"(?:\\.|[^"\\\n])*+"?+|'[^'\n]*+'?+)"""
_NEXT_PART = rf"(?:[ \t]*+\.[ \t]*+{_PART})"
_NO_KEY = r'''#.*|"""(?s:\\.|(?!""").)*+(?:"{3,5})?''' + r"|'''(?s:(?!''').)*+(?:'{3,5})?"
_TOKEN = re.compile(rf"{_NO_KEY}|{_PART}{_NEXT_PART}{{,{TOML_KEY_PARTS - 1}}}+({_NEXT_PART})?")


def parse_toml(text: str) -> dict[str, Any]:
    """Raises `ValueError` or `RecursionError`. `tomllib` is quadratic in the parts of a key."""
    is_suspect = any(line.count(".") >= TOML_KEY_PARTS for line in text.split("\n"))
    if is_suspect and any(token[1] for token in _TOKEN.finditer(text)):
        raise ValueError(f"a key has more than {TOML_KEY_PARTS} parts")
    return tomllib.loads(text)
