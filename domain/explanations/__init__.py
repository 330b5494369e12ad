"""What each diagnostic code means. `plugbay explain`, SARIF rules and the manual all use this."""

from collections.abc import Mapping

from plugbay.domain.codes import Code
from plugbay.domain.errors import PlugbayError
from plugbay.domain.explanations import components, findings, manifests
from plugbay.domain.explanations.explanation import Explanation
from plugbay.domain.suggest import did_you_mean

EXPLANATIONS: Mapping[Code, Explanation] = dict(
    sorted((manifests.EXPLAINED | components.EXPLAINED | findings.EXPLAINED).items())
)


def code_named(text: str) -> Code:
    try:
        return Code(text.lower())
    except ValueError:
        hint = did_you_mean(text, Code) or "`plugbay explain` lists the codes."
        raise PlugbayError("unknown-code", f"unknown code `{text}`", hint=hint) from None
