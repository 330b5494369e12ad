"""Suggestions for a misspelt name."""

from collections.abc import Iterable

_LONGEST_NAME = 128  # comparing is quadratic, and nothing longer is a typo


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known if name != word}
    close = get_close_matches(word[:_LONGEST_NAME].casefold(), by_folded, n=1, cutoff=0.7)
    return f"Did you mean `{by_folded[close[0]]}`?" if close else None
