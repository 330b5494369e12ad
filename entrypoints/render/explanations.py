"""A code's explanation as text and JSON, and all of them as the manual's page."""

import textwrap
from collections.abc import Iterator

from plugbay.domain.codes import Code
from plugbay.domain.explanations import EXPLANATIONS


def as_json(code: Code) -> dict[str, object]:
    return {"code": code, **EXPLANATIONS[code]._asdict()}


def as_text(code: Code) -> Iterator[str]:
    explanation = EXPLANATIONS[code]
    yield code
    for paragraph in (explanation.what, explanation.why):
        yield from ("", *textwrap.wrap(paragraph, 80, break_on_hyphens=False))
    for label, example in (("Bad:", explanation.bad), ("Good:", explanation.good)):
        yield from ("", label, *textwrap.indent(example, "    ").splitlines())


def manual_page() -> Iterator[str]:
    yield from ("# Diagnostic codes", "")
    yield "`plugbay explain CODE` prints an entry, and `plugbay explain --markdown` this page."
    for code, explanation in EXPLANATIONS.items():
        yield from ("", f"## {code}", "", f"{explanation.what} {explanation.why}", "")
        yield from ("```text", "# Bad", *explanation.bad.splitlines())
        yield from ("# Good", *explanation.good.splitlines(), "```")
